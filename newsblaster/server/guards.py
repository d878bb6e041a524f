"""Keeps other sites from using the server through a reader's browser.

No guard trusts the peer's address, since behind a proxy every request is local.
"""

from urllib.parse import urlsplit

from flask import Flask, Response, abort, request
from werkzeug.exceptions import SecurityError

from newsblaster.config import Config
from newsblaster.server.backend import Backend
from newsblaster.server.hosts import is_own_host
from newsblaster.site.csp import content_security_policy

DEFAULT_PORTS = {"http": ":80", "https": ":443"}
MAX_FORM_BYTES = 16_000
MAX_UPLOAD_BYTES = 20_000_000
MAX_OPML_BYTES = 2_000_000
MAX_QUERY_IMAGE_BYTES = 500_000
FIND_PATH = "/find"
LARGER_BODIES = {
    "/desk/labels": MAX_UPLOAD_BYTES,
    "/desk/import-sources": MAX_OPML_BYTES,
    FIND_PATH: MAX_QUERY_IMAGE_BYTES,
}
WRONG_HOST = (
    "This server does not answer to that name. Use its IP address, or add the name to host_names under "
    "[server] in the config. Behind a proxy, set site.url."
)


def max_body_bytes(path: str) -> int:
    return LARGER_BODIES.get(path, MAX_FORM_BYTES)


def origin_of(url: str) -> str:
    parts = urlsplit(url.lower())
    return f"{parts.scheme}://{parts.netloc.removesuffix(DEFAULT_PORTS[parts.scheme])}"


def public_address(config: Config) -> str | None:
    """Returns the address at which a proxy would show this server."""
    url = config.site.feedback_url or config.site.url
    return url and f"{url.rstrip('/')}/"


def is_https(config: Config) -> bool:
    """Tells whether the request used HTTPS. A page on another site cannot set the header."""
    public = urlsplit(public_address(config) or "")
    by_host = public.scheme == "https" and public.hostname == urlsplit(request.host_url).hostname
    return by_host or request.headers.get("X-Forwarded-Proto") == "https"


def comes_from_own_page(config: Config) -> bool:
    """Checks the Origin header, since SameSite cookies tell neither ports nor subdomains apart."""
    scheme = "https" if request.headers.get("X-Forwarded-Proto") == "https" else "http"
    own = f"{scheme}://{request.host}", public_address(config)
    return request.origin is None or request.origin in {origin_of(url) for url in own if url}


def install(app: Flask, backend: Backend, listening_on: str) -> None:
    @app.before_request
    def limit_body() -> None:
        request.max_content_length = max_body_bytes(request.path)

    @app.before_request
    def refuse_foreign_requests() -> None:
        config = backend.config
        if not is_own_host(request.host, config, listening_on):
            raise SecurityError(WRONG_HOST)
        if request.method == "POST" and not (
            comes_from_own_page(config) or request.origin in _public_origins(config)
        ):
            abort(
                403, "This server takes forms only from its own site. Its origin is site.url in the config."
            )

    @app.after_request
    def add_headers(response: Response) -> Response:
        origins = _public_origins(backend.config)
        policy = f"{content_security_policy(origins)}; frame-ancestors 'none'"  # which only a header can say
        response.headers["Content-Security-Policy"] = policy
        response.headers["X-Content-Type-Options"] = "nosniff"
        if request.path in ("/suggest", FIND_PATH) and request.origin in origins:
            response.access_control_allow_origin = request.origin
        return response


def _public_origins(config: Config) -> set[str]:
    return {origin_of(url) for url in (config.site.url, config.site.feedback_url) if url}
