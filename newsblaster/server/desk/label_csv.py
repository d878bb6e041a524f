"""Imports and exports labels as CSV."""

import io
from collections.abc import Iterator
from pathlib import Path

from flask import Blueprint, send_file
from werkzeug import Response

from newsblaster import labelling
from newsblaster.config import Config
from newsblaster.errors import InputError
from newsblaster.formats.rows import Row, read_rows
from newsblaster.formats.spreadsheets import write_csv
from newsblaster.server.backend import Backend
from newsblaster.server.desk.uploads import uploaded_file
from newsblaster.server.desk.views import redirect_to, render_page
from newsblaster.server.guards import MAX_UPLOAD_BYTES
from newsblaster.site.quotes import shorten
from newsblaster.store import effective_labels, items, keywords, labels, names, regrouping
from newsblaster.store.archive import Archive

MAX_PREVIEW_LENGTH = 100  # characters of a headline or caption
EMPTY_ROW = dict.fromkeys(("item", "task", "label", "about"), "")


def blueprint(backend: Backend) -> Blueprint:
    routes = Blueprint("label_csv", __name__)

    @routes.get("/labels")
    def overview(refusal: str = "") -> Response:
        with backend.archive() as archive:
            counts = {
                task.id: effective_labels.count_accepted(archive, task)
                for task in backend.config.tasks.values()
            }
            values = {"counts": counts, "refusal": refusal, "largest": MAX_UPLOAD_BYTES}
            return render_page(backend, archive, "labels", 422 if refusal else 200, **values)

    @routes.get("/labels.csv")
    def export() -> Response:
        text = io.StringIO(newline="")
        with backend.archive() as archive:
            write_csv(list(_in_force(archive, backend.config)) or [EMPTY_ROW], text)
        # Without a byte order mark, Excel does not read it as UTF-8.
        content = io.BytesIO(text.getvalue().encode("utf-8-sig"))
        response = send_file(content, "text/csv", as_attachment=True, download_name="labels.csv")
        response.cache_control.no_store = True
        return response

    @routes.post("/labels")
    def import_upload() -> Response:
        tasks = backend.config.tasks
        with backend.archive() as archive:
            try:
                with uploaded_file(MAX_UPLOAD_BYTES) as file:
                    rows = _read_label_rows(file)
                    parsed = labelling.parse_label_rows(archive, tasks, rows)
                    taken = labelling.add_editor_labels(archive, tasks, parsed)
            except InputError as error:
                return overview(str(error))
            span = labels.get_decision_span(archive, taken)
        backend.republisher.request()
        return redirect_to(
            "labels", done="imported", count=len(taken), left=len(rows) - len(taken), span=span
        )

    return routes


def _in_force(archive: Archive, config: Config) -> Iterator[dict[str, str]]:
    regroupings = (
        found for found in regrouping.get_corrections(archive) if regrouping.holds(archive, *found)
    )
    for item, task, label in (
        *_categories(archive, config),
        *keywords.get_corrections_as_labels(archive),
        *names.get_corrections(archive),
        *regroupings,
    ):
        about = shorten(items.get_preview(archive, item).words, MAX_PREVIEW_LENGTH)
        yield {"item": item, "task": task, "label": label, "about": about}


def _categories(archive: Archive, config: Config) -> Iterator[tuple[str, str, str]]:
    """Yields the accepted labels, except a merged story's, and a subcategory whose category has changed."""
    in_force = labels.get_accepted(archive, config.tasks)
    for task, assigned in in_force.items():
        for item, label in assigned.items():
            if items.resolve_id(archive, config.tasks[task].subject, item) == item and all(
                in_force[above][item] == said
                for above, said in labels.implied_labels(config.tasks, task, label)
            ):
                yield item, task, label


def _read_label_rows(file: Path) -> list[Row]:
    if file.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
        raise InputError(f"{file.name} is a workbook. Save it as CSV first.")
    return read_rows(file, "item", "task", "label")
