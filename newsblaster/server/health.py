"""Tells a monitor whether the news keeps coming."""

from datetime import UTC, datetime, timedelta

from flask import Blueprint, Response, jsonify

from newsblaster.errors import ArchiveError
from newsblaster.schedule import last_deadline
from newsblaster.server.backend import Backend
from newsblaster.store import editions, runs

GRACE = timedelta(hours=3)  # for the night's run to finish


def blueprint(backend: Backend) -> Blueprint:
    routes = Blueprint("health", __name__)

    @routes.get("/health")
    def health() -> Response:
        status, edition = _examine(backend, datetime.now(UTC))
        response = jsonify(status=status, edition=edition)
        response.status_code = 200 if status == "ok" else 503
        response.cache_control.no_store = True
        return response

    return routes


def _examine(backend: Backend, now: datetime) -> tuple[str, str | None]:
    try:
        with backend.archive() as archive:
            edition, published = editions.latest(archive), runs.last_success(archive, "run")
    except (ArchiveError, OSError):
        return "archive unusable", None
    if not (edition and backend.has_edition()):
        return "no edition", None
    return "overdue" if published < last_deadline(backend.config.schedule, now - GRACE) else "ok", edition
