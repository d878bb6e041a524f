"""The desk's page for accepting and rejecting readers' suggestions, and for undoing decisions."""

from math import ceil
from typing import Literal

from flask import Blueprint, request
from werkzeug import Response

from newsblaster import labelling
from newsblaster.server.backend import Backend
from newsblaster.server.desk.views import entries, redirect_to, render_page
from newsblaster.store import items, keywords, labels, names, regrouping

PAGE_SIZE = 50
RECENT = 10
CORRECTIONS = keywords.TASKS | names.TASKS | regrouping.TASKS


def blueprint(backend: Backend) -> Blueprint:
    routes = Blueprint("queue", __name__)

    @routes.get("/")
    def queue() -> Response:
        with backend.archive() as archive:
            waiting = labels.get_pending_ids(archive)
            pages = max(1, ceil(len(waiting) / PAGE_SIZE))
            number = min(max(request.args.get("page", 1, int), 1), pages)
            pending = labels.get_pending(archive, (number - 1) * PAGE_SIZE, PAGE_SIZE)
            decided = labels.get_latest_decisions(archive, [*backend.config.tasks, *CORRECTIONS], RECENT)
            return render_page(
                backend,
                archive,
                "queue",
                pending=entries(archive, pending),
                decided=entries(archive, decided),
                corrections=CORRECTIONS,
                spellings={
                    label.id: names.from_label(label.task, label.label).name
                    for label in (*pending, *decided)
                    if label.task in names.TASKS
                },
                named_stories={
                    label.id: items.get_preview(archive, label.label)
                    for label in (*pending, *decided)
                    if label.task in regrouping.TASKS
                },
                newest=max(waiting, default=0),
                number=number,
                pages=pages,
            )

    @routes.post("/<any(accept, reject):verb>")
    def decide(verb: str) -> Response:
        status: Literal["accepted", "rejected"] = "accepted" if verb == "accept" else "rejected"
        with backend.archive() as archive:
            chosen = _chosen(labels.get_pending_ids(archive))
            labelling.decide_suggestions(archive, backend.config.tasks, chosen, status)
            span = labels.get_decision_span(archive, chosen)
        backend.republisher.request()
        return redirect_to("./", page=request.form.get("page", 1), done=status, count=len(chosen), span=span)

    @routes.post("/undo")
    def undo() -> Response:
        with backend.archive() as archive:
            undone = labelling.undo_decisions(archive, backend.config.tasks, request.form["span"])
        backend.republisher.request()
        return redirect_to("./", done="undone", count=len(undone))

    return routes


def _chosen(pending: list[int]) -> set[int]:
    """Returns the ids that the form selects, without those decided or added since it was shown."""
    if newest := request.form.get("through", type=int):
        return {number for number in pending if number <= newest}
    return set(request.form.getlist("only", int) or request.form.getlist("selected", int)) & set(pending)
