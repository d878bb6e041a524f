"""Puts the whole site behind the optional password: a form for browsers, and HTTP Basic for feed readers."""

import hashlib
import hmac
import re
import unicodedata
from urllib.parse import quote

from flask import Blueprint, abort, jsonify, redirect, request
from werkzeug import Response

from newsblaster.server import cookies
from newsblaster.server.backend import Backend
from newsblaster.server.errors import wants_json
from newsblaster.server.rate_limit import TokenBucket
from newsblaster.site.paths import SERVICE_WORKER
from newsblaster.site.translations import N_, get_translator

BURST = 20  # wrong passwords, from everyone together
SECONDS_PER_GUESS = 6
# None of these holds any news. The form needs the assets, and browsers fetch a manifest without cookies.
OPEN_PATHS = re.compile(rf"/(?:health|sign-in|password|{re.escape(SERVICE_WORKER)}|assets/[\w-][\w.-]*)")
PROMPT = N_("This site needs a password.")
WRONG = N_("That password is wrong.")
TOO_MANY = N_("Too many wrong passwords have been tried. Please try again in a minute.")


def blueprint(backend: Backend) -> Blueprint:
    routes, guesses = Blueprint("password", __name__), TokenBucket(BURST, 1 / SECONDS_PER_GUESS)

    @routes.before_app_request
    def require_password() -> None:
        if OPEN_PATHS.fullmatch(request.path) or _is_admitted(backend):
            return
        if (credentials := request.authorization) is None or credentials.type != "basic":
            abort(_refusal(backend, PROMPT, _requested_page()))
        _check(backend, guesses, credentials.password or "", _requested_page())

    @routes.route("/password", methods=["GET", "POST"])
    def take_password() -> Response:
        target = request.form.get("next", "")
        if request.method != "POST" or not backend.config.server.reveal_password():
            return redirect("./", 303)
        _check(backend, guesses, request.form.get("password", ""), target)
        return cookies.READER.set(backend, redirect(_within_site(target), 303))

    @routes.after_app_request
    def keep_from_shared_caches(response: Response) -> Response:
        if backend.config.server.has_password:
            response.cache_control.public = False
            response.cache_control.private = True
        return response

    return routes


def _is_admitted(backend: Backend) -> bool:
    is_open = not backend.config.server.has_password
    return is_open or cookies.READER.is_valid(backend) or cookies.EDITOR.is_valid(backend)


def _check(backend: Backend, guesses: TokenBucket, guess: str, target: str) -> None:
    """Past the limit even the right password is refused, or guessing would simply go on."""
    if not guesses.try_acquire():
        abort(_refusal(backend, TOO_MANY, target))
    if not hmac.compare_digest(_digest(guess), _digest(backend.config.server.reveal_password())):
        abort(_refusal(backend, WRONG, target))
    guesses.release()


def _digest(password: str) -> bytes:
    """Gives all passwords one length, and ignores outer spaces and how a keyboard composes accents."""
    return hashlib.sha256(unicodedata.normalize("NFC", password.strip()).encode()).digest()


def _requested_page() -> str:
    if request.method == "POST":
        return ""
    return f"{quote(request.path[1:])}?{quote(request.query_string, safe='%&=+')}".removesuffix("?")


def _within_site(target: str) -> str:
    """Returns a relative address, which holds under a proxy's path and cannot lead out of it."""
    path, mark, query = target.partition("?")
    is_plain = re.fullmatch(r"(?:(?!\.|%2e)[\w.%~-]+(?:/|$))*+", path, re.ASCII | re.IGNORECASE)
    return f"./{quote(path, safe='/%')}{mark}{quote(query, safe='%&=+')}" if is_plain else "./"


def _refusal(backend: Backend, message: str, target: str) -> Response:
    text = get_translator(backend.config).gettext(message)
    if wants_json():
        response = jsonify(error=text)
    else:
        response = backend.page("password.html", message=text, failed=message != PROMPT, target=target)
    response.cache_control.no_store = True
    if message == TOO_MANY:
        response.status_code, response.headers["Retry-After"] = 429, "60"
    else:
        # Only feeds ask for Basic, at which a browser would show its own dialog in place of the form.
        scheme = "Basic" if request.path.endswith(".xml") else "Cookie"
        response.status_code = 401
        response.headers["WWW-Authenticate"] = f'{scheme} realm="Newsblaster", charset="UTF-8"'
    return response
