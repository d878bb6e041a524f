"""Keeps other sites from using the server through a reader's browser.

Nothing here looks at the peer's address: behind a proxy, every request is local.
"""

from urllib.parse import urlsplit

from flask import Flask, Response, abort, request

from newsblaster.config import Config
from newsblaster.site.csp import content_security_policy

LOOPBACK_NAMES = "127.0.0.1", "localhost"
DEFAULT_PORTS = {"http": ":80", "https": ":443"}
MAX_FORM_BYTES = 16_000
MAX_UPLOAD_BYTES = 20_000_000
UPLOAD_PATH = "/desk/labels"
MAX_QUERY_IMAGE_BYTES = 500_000
FIND_PATH = "/find"


def origin_of(url: str) -> str:
    parts = urlsplit(url.lower())
    return f"{parts.scheme}://{parts.netloc.removesuffix(DEFAULT_PORTS[parts.scheme])}"


def public_address(config: Config) -> str | None:
    """Returns the address at which a proxy would show this server."""
    url = config.site.feedback_url or config.site.url
    return url and f"{url.rstrip('/')}/"


def comes_from_own_page(config: Config) -> bool:
    """Checks the Origin header, since SameSite cookies tell neither ports nor subdomains apart."""
    own = request.host_url, public_address(config)
    return request.origin is None or request.origin in {origin_of(url) for url in own if url}


def install(app: Flask, config: Config) -> None:
    public = [url for url in (config.site.url, config.site.feedback_url) if url]
    origins = {origin_of(url) for url in public}
    app.config["TRUSTED_HOSTS"] = [*LOOPBACK_NAMES, *(urlsplit(url).hostname for url in public)]
    app.config["MAX_CONTENT_LENGTH"] = MAX_FORM_BYTES
    policy = f"{content_security_policy(origins)}; frame-ancestors 'none'"  # which only a header can say

    @app.before_request
    def refuse_foreign_posts() -> None:
        if request.method == "POST" and not (comes_from_own_page(config) or request.origin in origins):
            abort(
                403, "This server takes labels only from its own site. Its origin is site.url in the config."
            )

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers["Content-Security-Policy"] = policy
        response.headers["X-Content-Type-Options"] = "nosniff"
        if request.path in ("/suggest", FIND_PATH) and request.origin in origins:
            response.access_control_allow_origin = request.origin
        return response
