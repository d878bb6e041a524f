"""Keeps other sites from using the server through a reader's browser.

Nothing here looks at the peer's address: behind a proxy, every request is local.
"""

from urllib.parse import urlsplit

from flask import Flask, Response, abort, request

from newsblaster.config import Config

LOOPBACK_NAMES = "127.0.0.1", "localhost"
DEFAULT_PORTS = {"http": ":80", "https": ":443"}


def origin_of(url: str) -> str:
    parts = urlsplit(url.lower())
    return f"{parts.scheme}://{parts.netloc.removesuffix(DEFAULT_PORTS[parts.scheme])}"


def install(app: Flask, config: Config) -> None:
    public = [url for url in (config.site.url, config.site.feedback_url) if url]
    origins = {origin_of(url) for url in public}
    app.config["TRUSTED_HOSTS"] = [*LOOPBACK_NAMES, *(urlsplit(url).hostname for url in public)]
    senders = " ".join(["'self'", *sorted(origins)])
    policy = (
        "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; object-src 'none'; base-uri 'none'; "
        f"frame-ancestors 'none'; form-action {senders}; connect-src {senders}"
    )

    @app.before_request
    def refuse_foreign_posts() -> None:
        if request.method == "POST" and request.origin not in {None, origin_of(request.host_url), *origins}:
            abort(
                403, "This server takes labels only from its own site. Its origin is site.url in the config."
            )

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers["Content-Security-Policy"] = policy
        response.headers["X-Content-Type-Options"] = "nosniff"
        if request.method == "POST" and request.origin in origins:
            response.access_control_allow_origin = request.origin
        return response
