"""What the desk's pages have in common."""

from typing import NamedTuple
from urllib.parse import urlencode

from flask import abort, redirect, request
from werkzeug import Response

from newsblaster.server.backend import Backend
from newsblaster.store import effective_labels, items, labels
from newsblaster.store.archive import Archive
from newsblaster.store.labels import Label
from pipeline.classify.records import Task


class LabelWithItem(NamedTuple):
    """A label with its item, and the label that the item has now."""

    label: Label
    sketch: items.ItemPreview
    present: effective_labels.ItemLabel | None


def entries(archive: Archive, labels: list[Label]) -> list[LabelWithItem]:
    return [
        LabelWithItem(
            label,
            items.get_preview(archive, label.item),
            effective_labels.get(archive, label.item, label.task),
        )
        for label in labels
    ]


def render_page(
    backend: Backend, archive: Archive, name: str, status: int = 200, /, **values: object
) -> Response:
    return backend.page(
        f"desk/{name}.html",
        status,
        asked=request.args,
        waiting=len(labels.get_pending_ids(archive)),
        failure=backend.republisher.failure,
        config_error=backend.config_error,
        **{"view": name} | values,
    )


def redirect_to(page: str, /, **query: object) -> Response:
    return redirect(f"{page}?{urlencode(query)}", 303)


def chosen_task(backend: Backend) -> Task:
    tasks = backend.config.tasks
    return tasks.get(request.args.get("task", "event")) or abort(404, "The config has no such task.")
