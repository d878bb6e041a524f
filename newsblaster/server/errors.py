"""Says what went wrong, as a page or as JSON."""

from contextlib import suppress

from flask import Flask, Response, jsonify, request
from jinja2.filters import do_filesizeformat
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge, SecurityError, ServiceUnavailable

from newsblaster.errors import NewsblasterError
from newsblaster.server.backend import Backend
from newsblaster.site.translations import N_, get_translator

UNAVAILABLE = N_("The server cannot do this now, and nothing was saved. Its log says why.")
TOO_LARGE = N_("That is too much to send. The limit is %(limit)s.")


def wants_json() -> bool:
    return request.accept_mimetypes.best == "application/json"


def body_limit() -> str:
    """Returns the most that this request may send, such as "20 MB"."""
    return do_filesizeformat(request.max_content_length or 0).replace(".0", "")


def install(app: Flask, backend: Backend) -> None:
    @app.errorhandler(SecurityError)
    def refuse_host(error: SecurityError) -> Response:
        return Response(error.description, 400, mimetype="text/plain")

    @app.errorhandler(NewsblasterError)
    def keep_private(error: NewsblasterError) -> Response:
        backend.log(str(error))
        message = UNAVAILABLE
        with suppress(NewsblasterError):  # the error may be a user's broken catalog
            message = get_translator(backend.config).gettext(UNAVAILABLE)
        return explain(ServiceUnavailable(message))

    @app.errorhandler(RequestEntityTooLarge)
    def name_limit(error: RequestEntityTooLarge) -> Response:
        if error.description == RequestEntityTooLarge.description:  # no route has given its own
            error.description = get_translator(backend.config).gettext(TOO_LARGE, limit=body_limit())
        return explain(error)

    @app.errorhandler(HTTPException)
    def explain(error: HTTPException) -> Response:
        response = jsonify(error=error.description) if wants_json() else _page(backend, error)
        response.status_code = error.code or 500
        response.headers.extend(header for header in error.get_headers() if header[0] != "Content-Type")
        return response


def _page(backend: Backend, error: HTTPException) -> Response:
    try:
        return backend.page("desk/refusal.html", error=error, posted=request.method == "POST")
    except NewsblasterError:  # a user's template is broken
        return Response(error.description, mimetype="text/plain")
