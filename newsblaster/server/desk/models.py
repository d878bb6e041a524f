"""How good each task's model is, and how that has changed as labels came in."""

from collections import Counter

from flask import Blueprint
from werkzeug import Response

from newsblaster.server.backend import Backend
from newsblaster.server.desk.views import chosen_task, show
from newsblaster.site.verdicts import is_sure
from newsblaster.store import desk, models

TRAININGS = 40


def blueprint(backend: Backend) -> Blueprint:
    routes = Blueprint("models", __name__)

    @routes.get("/models")
    def model_quality() -> Response:
        task = chosen_task(backend)
        sure, unsure = Counter[str](), Counter[str]()
        with backend.archive() as archive:
            for label, confidence, items in desk.tallies(archive, task):
                (sure if is_sure(task, confidence) else unsure)[label] += items
            tested = [model for model in models.history(archive) if model.task == task.id and model.report]
            return show(
                backend,
                archive,
                "models",
                task=task,
                model=models.in_use(archive, task.id),
                tested=tested[-TRAININGS:],
                labelled=desk.count_labelled(archive, task),
                sure=sure,
                unsure=unsure,
            )

    return routes
