"""The web application."""

from flask import Flask

from newsblaster.server import auth, desk, errors, guards, health, pages, password, search, suggestions
from newsblaster.server.backend import Backend


def create_app(backend: Backend, listening_on: str = "localhost") -> Flask:
    app = Flask(__name__, static_folder=None)
    guards.install(app, backend, listening_on)
    errors.install(app, backend)
    for part in password, auth, desk, health, suggestions, search, pages:
        app.register_blueprint(part.blueprint(backend))
    return app
