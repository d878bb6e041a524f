"""Tells a monitor whether the news keeps coming."""

from datetime import UTC, datetime

from flask import Blueprint, Response, jsonify

from newsblaster.errors import ArchiveError
from newsblaster.server.backend import Backend
from newsblaster.status import is_overdue
from newsblaster.store import editions


def blueprint(backend: Backend) -> Blueprint:
    routes = Blueprint("health", __name__)

    @routes.get("/health")
    def health() -> Response:
        status, edition = _check_health(backend, datetime.now(UTC))
        response = jsonify(status=status, edition=edition)
        response.status_code = 200 if status == "ok" else 503
        response.cache_control.no_store = True
        return response

    return routes


def _check_health(backend: Backend, now: datetime) -> tuple[str, str | None]:
    try:
        with backend.archive() as archive:
            edition, overdue = editions.get_latest_date(archive), is_overdue(backend.config, archive, now)
    except (ArchiveError, OSError):
        return "archive unusable", None
    if not (edition and backend.has_edition()):
        return "no edition", None
    return "overdue" if overdue else "ok", edition
