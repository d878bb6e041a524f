"""The web application."""

from flask import Flask, Response, jsonify, request
from werkzeug.exceptions import HTTPException

from newsblaster.config import Config
from newsblaster.server import guards, pages, suggestions
from newsblaster.store.archive import open_archive

LARGEST_BODY = 16_000  # bytes


def create_app(config: Config) -> Flask:
    with open_archive(config.data):
        pass  # an archive that cannot be used is reported now, not to the first reader
    app = Flask(__name__, static_folder=None)
    guards.install(app, config)
    app.register_blueprint(suggestions.blueprint(config))
    app.register_blueprint(pages.blueprint(config))
    app.register_error_handler(HTTPException, _explain)
    return app


def _explain(error: HTTPException) -> Response | HTTPException:
    if not suggestions.wants_json(request):
        return error
    response = jsonify(error=error.description)
    response.status_code = error.code or 500
    return response
