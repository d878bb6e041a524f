"""Signs the editor in and out."""

import hashlib
import hmac
from datetime import timedelta
from urllib.parse import urlsplit

from flask import Blueprint, abort, redirect, request
from itsdangerous import TimestampSigner
from werkzeug import Response

from newsblaster.config import Config
from newsblaster.server import guards
from newsblaster.server.backend import Backend

LIFETIME = timedelta(days=30)


def sign_in_message(config: Config, local_address: str, secret: str) -> str:
    lines = [f"The editor signs in at {local_address}sign-in?key={secret}"]
    if public := guards.public_address(config):
        lines.append(f"or, through a proxy, at {public}sign-in?key={secret}")
    return "\n".join(lines)


def is_editor(backend: Backend) -> bool:
    if request.method == "POST" and not guards.comes_from_own_page(backend.config):
        return False
    signer, oldest = _signer(backend), int(LIFETIME.total_seconds())
    return any(signer.validate(cookie, oldest) for cookie in request.cookies.getlist(_cookie_name(backend)))


def require_editor(backend: Backend) -> None:
    if not is_editor(backend):
        abort(403, "This is the editor’s desk. To sign in, open the link that “newsblaster serve” prints.")


def blueprint(backend: Backend) -> Blueprint:
    routes = Blueprint("auth", __name__)

    def with_cookie(response: Response, value: str, lifetime: timedelta) -> Response:
        # Without a path, the cookie holds for this route's folder, wherever a proxy has put that.
        response.set_cookie(
            _cookie_name(backend),
            value,
            lifetime,
            path=None,
            secure=_is_https(backend.config),
            httponly=True,
            samesite="Lax",
        )
        response.cache_control.no_store = True
        return response

    @routes.get("/sign-in")
    def sign_in() -> Response:
        if not hmac.compare_digest(request.args.get("key", "").encode(), backend.key.secret().encode()):
            abort(403, "This link is incomplete, or was revoked. “newsblaster serve” prints the present one.")
        return with_cookie(redirect("desk/", 303), _signer(backend).sign("editor").decode(), LIFETIME)

    @routes.post("/sign-out")
    def sign_out() -> Response:
        require_editor(backend)
        if revoked := "revoke" in request.form:
            backend.key.renew()
        return with_cookie(backend.page("desk/signed-out.html", revoked=revoked), "", timedelta())

    return routes


def _signer(backend: Backend) -> TimestampSigner:
    """Signs the cookie, which must expire and hide the secret, as browsers send it to every port."""
    return TimestampSigner(backend.key.secret(), digest_method=hashlib.sha256)


def _cookie_name(backend: Backend) -> str:
    """Names the cookie after the archive, so that two sites on one host keep separate cookies."""
    return f"newsblaster-{hashlib.sha256(bytes(backend.key.path.resolve())).hexdigest()[:12]}"


def _is_https(config: Config) -> bool:
    """Tells whether the request used HTTPS. A forged header only makes its sender's cookie stricter."""
    public = urlsplit(guards.public_address(config) or "")
    by_host = public.scheme == "https" and public.hostname == urlsplit(request.host_url).hostname
    return by_host or request.headers.get("X-Forwarded-Proto") == "https"
