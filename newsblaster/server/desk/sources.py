"""The desk's list of sources, with their health, and its import and export as OPML."""

import io
from datetime import UTC, datetime

from flask import Blueprint, request, send_file
from werkzeug import Response

from newsblaster.config import source_edits
from newsblaster.config.settings import SourceSettings
from newsblaster.server.backend import Backend
from newsblaster.server.desk.uploads import status_of, uploaded_file
from newsblaster.server.desk.views import render_page
from newsblaster.server.guards import MAX_OPML_BYTES
from newsblaster.store import articles, source_health
from newsblaster.store.sources import MAX_CRAWL_OUTCOMES, get_crawl_outcomes
from pipeline.files import content_key

DAYS = 14


def blueprint(backend: Backend) -> Blueprint:
    routes = Blueprint("sources", __name__)

    @routes.get("/sources")
    def overview() -> Response:
        return render_sources(backend)

    @routes.post("/import-sources")
    def import_upload() -> Response:
        with uploaded_file() as file:
            imported = source_edits.import_opml(backend.config.path, file)
        return render_sources(backend, imported=imported)

    @routes.get("/sources.opml")
    def export() -> Response:
        content = io.BytesIO(source_edits.export_opml(backend.config))
        response = send_file(content, "text/x-opml", as_attachment=True, download_name="sources.opml")
        response.cache_control.no_store = True
        return response

    return routes


def source_id(source: SourceSettings) -> str:
    """Stands for a source in pages, since its URL may hold a password."""
    return content_key(source.url.encode())[:12]


def render_sources(backend: Backend, refusal: Exception | None = None, **values: object) -> Response:
    configured, now = backend.config.sources, datetime.now(UTC)
    form = {} if (status := status_of(refusal)) == 413 else request.form  # too large to have been read
    with backend.archive() as archive:
        daily = articles.count_daily(archive, now, DAYS)
        rows = [
            (health, source_id(source), get_crawl_outcomes(archive, source.url), daily[source.url])
            for source, health in zip(
                configured, source_health.get_all(archive, configured, now), strict=True
            )
        ]
        return render_page(
            backend,
            archive,
            "sources",
            status,
            sources=sorted(rows, key=lambda row: (not row[0].failing, not row[0].warning)),
            latest=sum(counts[-1] for counts in daily.values()),
            days=DAYS,
            slots=MAX_CRAWL_OUTCOMES,
            largest=MAX_OPML_BYTES,
            refusal=refusal,
            typed={key: text for key, text in form.items() if "@" not in text},  # no password
            **values,
        )
