"""Imports and exports labels as CSV."""

import io
from collections import Counter
from pathlib import Path

from flask import Blueprint, send_file
from werkzeug import Response

from newsblaster import labelling
from newsblaster.errors import InputError
from newsblaster.formats.spreadsheets import write_csv
from newsblaster.labelling.conflicts import CORRECTIONS
from newsblaster.labelling.label_rows import COLUMNS, export_rows
from newsblaster.server.backend import Backend
from newsblaster.server.desk.repeats import repeatable
from newsblaster.server.desk.uploads import status_of, uploaded_file
from newsblaster.server.desk.views import redirect_to, render_page
from newsblaster.server.guards import MAX_UPLOAD_BYTES
from newsblaster.site.quotes import shorten
from newsblaster.store import label_decisions, labels_in_force

MAX_PREVIEW_LENGTH = 100  # characters of a headline or caption


def blueprint(backend: Backend) -> Blueprint:
    routes = Blueprint("label_csv", __name__)

    @routes.get("/labels")
    def overview(refusal: InputError | None = None) -> Response:
        with backend.archive() as archive:
            return render_page(
                backend,
                archive,
                "labels",
                status_of(refusal),
                counts=Counter(
                    label.task for label in labels_in_force.get_all(archive, backend.config.tasks)
                ),
                corrections=CORRECTIONS,
                refusal=str(refusal or ""),
                largest=MAX_UPLOAD_BYTES,
            )

    @routes.get("/labels.csv")
    def export() -> Response:
        with backend.archive() as archive:
            rows = [
                row | {"about": shorten(row["about"], MAX_PREVIEW_LENGTH)}
                for row in export_rows(archive, backend.config.tasks)
            ]
        write_csv(rows or [dict.fromkeys(COLUMNS, "")], text := io.StringIO(newline=""))
        # Without a byte order mark, Excel does not read it as UTF-8.
        content = io.BytesIO(text.getvalue().encode("utf-8-sig"))
        response = send_file(content, "text/csv", as_attachment=True, download_name="labels.csv")
        response.cache_control.no_store = True
        return response

    @routes.post("/labels")
    def import_upload() -> Response:
        try:
            with uploaded_file() as file:
                return import_file(file=file)
        except InputError as error:
            return overview(error)

    @repeatable(backend)
    def import_file(file: Path) -> Response:
        with backend.archive() as archive:
            done = labelling.import_labels(archive, backend.config.tasks, file)
            span = label_decisions.get_span(archive, done.label_ids)
        backend.republisher.request()
        counts = {"count": done.added, "removed": done.removed, "left": done.unchanged}
        return redirect_to("labels", done="imported", **counts, span=span)

    return routes
