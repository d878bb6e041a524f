"""The web application."""

from flask import Flask

from newsblaster.server import access, desk, failures, finding, guards, health, pages, suggestions
from newsblaster.server.backend import Backend


def create_app(backend: Backend) -> Flask:
    app = Flask(__name__, static_folder=None)
    guards.install(app, backend.config)
    failures.install(app, backend)
    for part in access, desk, health, suggestions, finding, pages:
        app.register_blueprint(part.blueprint(backend))
    return app
