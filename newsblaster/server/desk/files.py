"""The desk's stylesheet and script, and the photos that it shows, which may not be published yet."""

from typing import Literal

from flask import Blueprint, Response, abort, send_file, send_from_directory

from newsblaster.server.backend import Backend
from newsblaster.site.template_folders import template_files
from newsblaster.store import photos

ASSETS = "desk.css", "charts.css", "editing.css", "in-force.css", "desk.js"


def blueprint(backend: Backend) -> Blueprint:
    routes = Blueprint("files", __name__)

    @routes.get(f"/<any{ASSETS}:name>")
    def asset(name: str) -> Response:
        return send_file(template_files(backend.config)[f"desk/{name}"])

    @routes.get("/pictures/<photo>-<any(small, large):size>.webp")
    def thumbnail(photo: str, size: Literal["small", "large"]) -> Response:
        with backend.archive() as archive:
            path = archive.thumbnail(photos.get_file(archive, photo) or abort(404), size).absolute()
        response = send_from_directory(path.parent, path.name, mimetype="image/webp")
        response.headers["Cache-Control"] = "private, max-age=3600"
        return response

    return routes
