"""Signs the editor in and out."""

import hmac

from flask import Blueprint, abort, redirect, request
from werkzeug import Response

from newsblaster.server import cookies, guards
from newsblaster.server.backend import Backend


def is_editor(backend: Backend) -> bool:
    if request.method == "POST" and not guards.comes_from_own_page(backend.config):
        return False
    return cookies.EDITOR.is_valid(backend)


def require_editor(backend: Backend) -> None:
    if not is_editor(backend):
        abort(403, "This is the editor’s desk. To sign in, open the link that “newsblaster serve” prints.")


def blueprint(backend: Backend) -> Blueprint:
    routes = Blueprint("auth", __name__)

    @routes.get("/sign-in")
    def sign_in() -> Response:
        if not hmac.compare_digest(request.args.get("key", "").encode(), backend.key.secret().encode()):
            abort(403, "This link is incomplete, or was revoked. “newsblaster serve” prints the present one.")
        return cookies.EDITOR.set(backend, redirect("desk/", 303))

    @routes.post("/sign-out")
    def sign_out() -> Response:
        require_editor(backend)
        if revoked := "revoke" in request.form:
            backend.key.renew()
        return cookies.EDITOR.clear(backend, backend.page("desk/signed-out.html", revoked=revoked))

    return routes
