"""The desk's page for accepting and rejecting readers' suggestions, and for undoing decisions."""

import re
from collections import Counter
from functools import partial
from urllib.parse import parse_qsl

from flask import Blueprint, request
from werkzeug import Response

from newsblaster import labelling
from newsblaster.labelling.conflicts import CORRECTIONS, describe, find_conflicts, is_obsolete
from newsblaster.server.backend import Backend
from newsblaster.server.desk.repeats import repeatable
from newsblaster.server.desk.views import chosen_page, entries, redirect_to, render_page
from newsblaster.store import label_decisions, labels

PAGE_SIZE = 50
RECENT = 10
DESK_PAGE = re.compile(r"[a-z-]+")


def blueprint(backend: Backend) -> Blueprint:
    routes = Blueprint("queue", __name__)

    @routes.get("/")
    def queue() -> Response:
        tasks = backend.config.tasks
        with backend.archive() as archive:
            waiting = list(labels.get_all(archive, "pending"))
            conflicts = find_conflicts(archive, tasks, waiting)
            number, pages = chosen_page(len(waiting), PAGE_SIZE)
            pending = labels.get_pending(archive, (number - 1) * PAGE_SIZE, PAGE_SIZE)
            decided = label_decisions.get_latest(archive, [*tasks, *CORRECTIONS], RECENT)
            just_decided = label_decisions.get_decided_in(archive, request.args.get("span", ""))
            return render_page(
                backend,
                archive,
                "queue",
                pending=entries(archive, tasks, pending),
                decided=entries(archive, tasks, decided),
                just_decided=Counter(label.status for label in just_decided),
                conflicts=conflicts,
                describe=partial(describe, tasks),
                acceptable=sum(not is_obsolete(tasks, label) for label in waiting) - len(conflicts),
                newest=waiting[-1].id if waiting else 0,
                number=number,
                pages=pages,
            )

    @routes.post("/accept")
    @repeatable(backend)
    def accept() -> Response:
        with backend.archive() as archive:
            chosen, overrule = _chosen(labels.get_pending_ids(archive)), "overrule" in request.form
            outcome = labelling.accept_suggestions(archive, backend.config.tasks, chosen, overrule=overrule)
            span = label_decisions.get_span(archive, outcome.accepted + outcome.outvoted)
        return show_receipt(
            done="accepted",
            span=span,
            overruled=len(outcome.overruled),
            conflicts=len(outcome.conflicts),
            obsolete=len(outcome.obsolete),
        )

    @routes.post("/reject")
    @repeatable(backend)
    def reject() -> Response:
        with backend.archive() as archive:
            chosen = _chosen(labels.get_pending_ids(archive))
            labelling.reject_suggestions(archive, backend.config.tasks, chosen)
            span = label_decisions.get_span(archive, chosen)
        return show_receipt(done="rejected", span=span)

    def show_receipt(**query: object) -> Response:
        backend.republisher.request()
        return redirect_to("./", page=request.form.get("page", 1), **query)

    @routes.post("/undo")
    @repeatable(backend)
    def undo() -> Response:
        with backend.archive() as archive:
            undone = labelling.undo_decisions(archive, backend.config.tasks, request.form["span"])
        backend.republisher.request()
        page, _, query = request.form.get("back", "").partition("?")
        receipt = dict(parse_qsl(query)) | {"done": "undone", "count": len(undone)}
        return redirect_to(page if DESK_PAGE.fullmatch(page) else "./", **receipt)

    return routes


def _chosen(pending: list[int]) -> set[int]:
    """Returns the ids that the form selects, without those decided or added since it was shown."""
    form = request.form
    if newest := form.get("through", type=int):
        return {number for number in pending if number <= newest}
    ids = form.getlist("overrule", int) or form.getlist("only", int) or form.getlist("selected", int)
    return set(ids) & set(pending)
