"""The desk's page on the accuracy of each task's model, and its history."""

from collections import Counter

from flask import Blueprint
from werkzeug import Response

from newsblaster.server.backend import Backend
from newsblaster.server.desk.views import chosen_task, render_page
from newsblaster.site.display_labels import is_confident
from newsblaster.store import effective_labels, models

MAX_MODELS_SHOWN = 40


def blueprint(backend: Backend) -> Blueprint:
    routes = Blueprint("models", __name__)

    @routes.get("/models")
    def model_quality() -> Response:
        task = chosen_task(backend)
        sure, unsure = Counter[str](), Counter[str]()
        with backend.archive() as archive:
            for label, confidence, items in effective_labels.count_by_confidence(archive, task):
                (sure if is_confident(task, confidence) else unsure)[label] += items
            tested = [
                model for model in models.get_history(archive) if model.task == task.id and model.report
            ]
            return render_page(
                backend,
                archive,
                "models",
                task=task,
                model=models.get_in_use(archive, task.id),
                tested=tested[-MAX_MODELS_SHOWN:],
                labelled=effective_labels.count_accepted(archive, task),
                sure=sure,
                unsure=unsure,
            )

    return routes
