"""The desk's page on each task's models: their accuracy, their history, and one that is held back."""

from collections import Counter

from flask import Blueprint, abort, request
from werkzeug import Response

from newsblaster.errors import InputError
from newsblaster.server.backend import Backend
from newsblaster.server.desk.views import chosen_task, redirect_to, render_page
from newsblaster.site.display_labels import is_confident
from newsblaster.stages.model_outcomes import describe_moves, describe_outcome
from newsblaster.stages.model_review import approve_model, decline_model
from newsblaster.store import effective_labels, labels, models

MAX_MODELS_SHOWN = 40
DECISIONS = {"approve": approve_model, "decline": decline_model}


def blueprint(backend: Backend) -> Blueprint:
    routes = Blueprint("models", __name__)

    @routes.get("/models")
    def model_quality(refusal: InputError | None = None) -> Response:
        task = chosen_task(backend)
        sure, unsure = Counter[str](), Counter[str]()
        with backend.archive() as archive:
            for label, confidence, items in effective_labels.count_by_confidence(archive, task):
                (sure if is_confident(task, confidence) else unsure)[label] += items
            charted = [
                model
                for model in models.get_history(archive)
                if model.task == task.id and model.accuracy is not None
            ]
            in_use, latest = models.get_in_use(archive, task.id), models.get_latest(archive, task.id)
            accepted = labels.get_accepted(archive, backend.config.tasks)[task.id]
            learnable = models.without_declined(archive, task.id, accepted)
            trained_on = models.get_training_labels(archive, latest.id) if latest else {}
            return render_page(
                backend,
                archive,
                "models",
                409 if refusal else 200,
                refusal=refusal,
                task=task,
                model=in_use,
                latest=latest,
                outcome=lambda model: describe_outcome(model, task),
                moves=describe_moves(archive, latest, task) if latest else [],
                has_new_labels=not learnable.items() <= trained_on.items(),
                declined_labels=len(accepted) - len(learnable),
                is_reclassifying=backend.reclassifier.is_busy,
                reclassifying_failure=backend.reclassifier.failure,
                charted=charted[-MAX_MODELS_SHOWN:],
                labelled=effective_labels.count_accepted(archive, task),
                sure=sure,
                unsure=unsure,
            )

    @routes.post("/models")
    def decide() -> Response:
        decision = DECISIONS.get(request.form["decision"]) or abort(400, "There is no such decision.")
        try:
            with backend.archive() as archive:
                task = decision(archive, backend.config.tasks, request.form.get("model", 0, int))
        except InputError as error:
            return model_quality(error)
        backend.reclassifier.request()
        return redirect_to("models", task=task.id)

    return routes
