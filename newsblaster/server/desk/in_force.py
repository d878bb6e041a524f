"""The desk's list of the labels in force, any of which can be handed back to the model."""

from collections import Counter
from functools import partial
from operator import attrgetter

from flask import Blueprint, request
from werkzeug import Response

from newsblaster import labelling
from newsblaster.errors import InputError
from newsblaster.labelling.conflicts import CORRECTIONS, describe
from newsblaster.labelling.filters import LabelFilters, filter_labels
from newsblaster.search.filters import parse_filters
from newsblaster.server.backend import Backend
from newsblaster.server.desk.repeats import repeatable
from newsblaster.server.desk.uploads import status_of
from newsblaster.server.desk.views import chosen_page, redirect_to, render_page
from newsblaster.store import items, label_decisions, labels_in_force, regrouping
from newsblaster.store.archive import Archive
from newsblaster.store.labels_in_force import LabelInForce
from pipeline.files import content_key

PAGE_SIZE = 50
FILTERS = "label", "by", "from", "to", "q", "disagrees"


def blueprint(backend: Backend) -> Blueprint:
    routes = Blueprint("in_force", __name__)

    @routes.get("/in-force")
    def overview() -> Response:
        with backend.archive() as archive:
            everything = labels_in_force.get_all(archive, backend.config.tasks)
            try:
                found, refusal = _filter(backend, archive, everything), None
            except InputError as error:
                found, refusal = [], error
            found.sort(key=attrgetter("decided"), reverse=True)
            number, pages = chosen_page(len(found), PAGE_SIZE)
            shown = found[(number - 1) * PAGE_SIZE : number * PAGE_SIZE]
            return render_page(
                backend,
                archive,
                "in-force",
                status_of(refusal),
                rows=[_entry(archive, label) for label in shown],
                predicted=labels_in_force.get_predictions(archive, {label.item for label in shown}),
                counts=Counter(label.task for label in everything),
                corrections=CORRECTIONS,
                describe=partial(describe, backend.config.tasks),
                matches=len(found),
                newest=found[0].decided if found else "",
                filters=_filter_query(),
                number=number,
                pages=pages,
                refusal=refusal,
            )

    @routes.post("/hand-back")
    @repeatable(backend)
    def hand_back() -> Response:
        with backend.archive() as archive:
            chosen = [labelling.ProposedLabel(*label[:3]) for label in _chosen(backend, archive)]
            label_ids = labelling.hand_back(archive, backend.config.tasks, chosen)
            receipt = {"done": "handed-back", "count": len(chosen)}
            span = label_decisions.get_span(archive, label_ids)
        backend.republisher.request()
        return redirect_to(
            "in-force", **_filter_query(), page=request.args.get("page", 1), **receipt, span=span
        )

    return routes


def _chosen(backend: Backend, archive: Archive) -> list[LabelInForce]:
    """Returns the labels that the form selects, without any that was given after the page was shown."""
    found = labels_in_force.get_all(archive, backend.config.tasks)
    if newest := request.form.get("through"):
        return [label for label in _filter(backend, archive, found) if label.decided <= newest]
    keys = set(request.form.getlist("only") or request.form.getlist("selected"))
    return [label for label in found if _key(label) in keys]


def _filter_query() -> dict[str, object]:
    return {name: request.args[name] for name in FILTERS if request.args.get(name)}


def _filter(backend: Backend, archive: Archive, found: list[LabelInForce]) -> list[LabelInForce]:
    label, by, first_day, last_day, words, disagrees = (request.args.get(name, "") for name in FILTERS)
    task, _, category = label.partition("/")
    days = parse_filters(backend.config, archive, (), "", first_day, last_day)
    from_readers = {"readers": True, "editor": False}.get(by)
    filters = LabelFilters(task, category, from_readers, days.since, days.before, words, bool(disagrees))
    return filter_labels(archive, backend.config.tasks, found, filters)


def _key(label: LabelInForce) -> str:
    """Names a label briefly, so that a whole page of them fits into one form."""
    return content_key(" ".join(label[:3]).encode())[:16]


def _entry(archive: Archive, label: LabelInForce) -> tuple[object, ...]:
    """Returns a label with its key, its item and, for a correction to a story, that story."""
    story = items.get_preview(archive, label.label) if label.task in regrouping.TASKS else None
    return label, _key(label), items.get_preview(archive, label.item), story
