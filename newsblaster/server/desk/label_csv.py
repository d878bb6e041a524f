"""Imports and exports labels as CSV."""

import io
import os
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from flask import Blueprint, request, send_file
from werkzeug import Response
from werkzeug.utils import secure_filename

from newsblaster import labelling
from newsblaster.config import Config
from newsblaster.errors import InputError
from newsblaster.formats.rows import Row, read_rows
from newsblaster.formats.spreadsheets import write_csv
from newsblaster.server.backend import Backend
from newsblaster.server.desk.views import redirect_to, render_page
from newsblaster.server.guards import MAX_UPLOAD_BYTES
from newsblaster.site.quotes import shorten
from newsblaster.store import effective_labels, items, keywords, labels, names, regrouping
from newsblaster.store.archive import Archive

MAX_PREVIEW_LENGTH = 100  # characters of a headline or caption
MAX_FILE_NAME_LENGTH = 80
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
        request.max_content_length = MAX_UPLOAD_BYTES
        tasks = backend.config.tasks
        with TemporaryDirectory() as folder, backend.archive() as archive:
            try:
                rows = _uploaded_rows(Path(folder))
                taken = labelling.add_editor_labels(
                    archive, tasks, labelling.parse_label_rows(archive, tasks, rows)
                )
            except InputError as error:
                return overview(str(error).removeprefix(folder + os.sep))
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


def _uploaded_rows(folder: Path) -> list[Row]:
    if not (upload := request.files.get("file")):
        raise InputError("Choose a file first.")
    name = secure_filename(upload.filename or "")[-MAX_FILE_NAME_LENGTH:] or "upload"
    if name.lower().endswith((".xlsx", ".xls", ".ods", ".numbers")):
        raise InputError(f"{name} is a workbook. Save it as CSV first.")
    upload.save(folder / name)
    return read_rows(folder / name, "item", "task", "label")
