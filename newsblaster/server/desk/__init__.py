"""The editor's desk. Everything under it needs a sign-in."""

from functools import partial

from flask import Blueprint, redirect
from werkzeug import Response

from newsblaster.errors import NewsblasterError
from newsblaster.server.auth import require_editor
from newsblaster.server.backend import Backend
from newsblaster.server.desk import (
    categories,
    files,
    in_force,
    label_csv,
    labelling,
    models,
    queue,
    runs,
    source_actions,
    source_trials,
    sources,
)


def blueprint(backend: Backend) -> Blueprint:
    routes = Blueprint("desk", __name__, url_prefix="/desk")
    routes.before_request(lambda: require_editor(backend))
    routes.add_url_rule("", "without_slash", lambda: redirect("desk/"))
    for part in queue, labelling, in_force, label_csv, categories, runs, models, files:
        routes.register_blueprint(part.blueprint(backend))
    for part in sources, source_actions, source_trials:
        source_routes = part.blueprint(backend)
        source_routes.register_error_handler(NewsblasterError, partial(sources.render_sources, backend))
        routes.register_blueprint(source_routes)

    @routes.after_request
    def keep_private(response: Response) -> Response:
        response.headers.setdefault("Cache-Control", "no-store")
        response.headers["Referrer-Policy"] = "same-origin"
        return response

    return routes
