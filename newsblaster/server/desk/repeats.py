"""Answers a form that is sent twice, as by a double-click, with the same receipt."""

import threading
from collections.abc import Callable
from functools import wraps

from flask import redirect, request
from werkzeug import Response

from newsblaster.server.backend import Backend
from newsblaster.store import label_decisions
from pipeline.files import content_key

View = Callable[..., Response]


def repeatable(backend: Backend) -> Callable[[View], View]:
    """Decorates a view that decides on labels and redirects.

    A request is a repeat if it equals the view's latest, and nothing has been decided or undone since.
    """

    def get_state() -> object:
        with backend.archive() as archive:
            decisions = label_decisions.get_stamp(archive)
        return request.full_path, list(request.form.items(multi=True)), _hash_uploads(), decisions

    def decorate(view: View) -> View:
        lock = threading.Lock()
        latest: tuple[object, str] = None, ""

        @wraps(view)
        def answer(**arguments: object) -> Response:
            nonlocal latest
            with lock:
                if (before := get_state()) == latest[0]:
                    return redirect(latest[1], 303)
                response = view(**arguments)
                if (after := get_state()) != before:
                    latest = after, response.location
                return response

        return answer

    return decorate


def _hash_uploads() -> list[str]:
    for upload in request.files.values():
        upload.seek(0)  # it may have been read already
    return [content_key(upload.read()) for upload in request.files.values()]
