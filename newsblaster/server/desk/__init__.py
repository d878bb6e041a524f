"""The editor's desk. Everything under it needs a sign-in."""

from flask import Blueprint, redirect
from werkzeug import Response

from newsblaster.server.auth import require_editor
from newsblaster.server.backend import Backend
from newsblaster.server.desk import files, label_csv, labelling, models, queue, status


def blueprint(backend: Backend) -> Blueprint:
    routes = Blueprint("desk", __name__, url_prefix="/desk")
    routes.before_request(lambda: require_editor(backend))
    routes.add_url_rule("", "without_slash", lambda: redirect("desk/"))
    for part in queue, labelling, label_csv, status, models, files:
        routes.register_blueprint(part.blueprint(backend))

    @routes.after_request
    def keep_private(response: Response) -> Response:
        response.headers.setdefault("Cache-Control", "no-store")
        response.headers["Referrer-Policy"] = "same-origin"
        return response

    return routes
