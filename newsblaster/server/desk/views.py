"""What the desk's pages have in common."""

from collections.abc import Mapping
from math import ceil
from typing import NamedTuple
from urllib.parse import urlencode

from flask import abort, redirect, request
from werkzeug import Response

from newsblaster.labelling.conflicts import LabelsInForce, is_obsolete
from newsblaster.server.backend import Backend
from newsblaster.store import effective_labels, items, label_decisions, labels, regrouping
from newsblaster.store.archive import Archive
from newsblaster.store.labels import Label
from pipeline.classify.records import Task


class LabelWithItem(NamedTuple):
    """A label with its item, and the label that the item has now."""

    label: Label
    sketch: items.ItemPreview
    present: effective_labels.ItemLabel | None
    story: items.ItemPreview | None  # that a merge or a split names
    is_in_force: bool
    is_obsolete: bool


def entries(archive: Archive, tasks: Mapping[str, Task], labels: list[Label]) -> list[LabelWithItem]:
    in_force = LabelsInForce(archive, tasks, {label.item for label in labels})
    return [
        LabelWithItem(
            label,
            items.get_preview(archive, label.item),
            effective_labels.get(archive, label.item, label.task),
            items.get_preview(archive, label.label) if label.task in regrouping.TASKS else None,
            in_force.includes(label),
            is_obsolete(tasks, label),
        )
        for label in labels
    ]


def render_page(
    backend: Backend, archive: Archive, name: str, status: int = 200, /, **values: object
) -> Response:
    asked = request.args.copy()
    if asked.get("span") and not label_decisions.get_decided_in(archive, asked["span"]):
        asked.poplist("done")  # the receipt is for decisions that have been undone
    return backend.page(
        f"desk/{name}.html",
        status,
        asked=asked,
        waiting=len(labels.get_pending_ids(archive)),
        failure=backend.republisher.failure,
        config_error=backend.config_error,
        **{"view": name} | values,
    )


def redirect_to(page: str, /, **query: object) -> Response:
    return redirect(f"{page}?{urlencode(query)}", 303)


def chosen_page(count: int, page_size: int) -> tuple[int, int]:
    """Returns the number of the page that was asked for, or the nearest one, and the number of pages."""
    pages = max(1, ceil(count / page_size))
    return min(max(request.args.get("page", 1, int), 1), pages), pages


def chosen_task(backend: Backend) -> Task:
    tasks = backend.config.tasks
    return tasks.get(request.args.get("task", "event")) or abort(404, "The config has no such task.")
