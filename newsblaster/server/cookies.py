"""The signed cookies of the editor, and of readers who have given the password."""

import hashlib
from dataclasses import dataclass
from datetime import timedelta

from flask import request
from itsdangerous import TimestampSigner
from werkzeug import Response

from newsblaster.server.backend import Backend
from newsblaster.server.guards import is_https


@dataclass
class SignedCookie:
    """It expires and hides the secrets, as browsers send it to every port."""

    name: str
    salt: str  # so that one kind of cookie cannot pass for another
    lifetime: timedelta

    def is_valid(self, backend: Backend) -> bool:
        signer, oldest = self._signer(backend), int(self.lifetime.total_seconds())
        return any(signer.validate(value, oldest) for value in request.cookies.getlist(self._name(backend)))

    def set(self, backend: Backend, response: Response) -> Response:
        return self._write(backend, response, self._signer(backend).sign(self.name).decode(), self.lifetime)

    def clear(self, backend: Backend, response: Response) -> Response:
        return self._write(backend, response, "", timedelta())

    def _write(self, backend: Backend, response: Response, value: str, lifetime: timedelta) -> Response:
        # Without a path, the cookie holds for the route's folder, wherever a proxy has put that.
        response.set_cookie(
            self._name(backend),
            value,
            lifetime,
            path=None,
            secure=is_https(backend.config),
            httponly=True,
            samesite="Lax",
        )
        response.cache_control.no_store = True
        return response

    def _signer(self, backend: Backend) -> TimestampSigner:
        """Signs with the editor's key and the password, so that changing either signs everyone out."""
        secret = backend.key.secret() + backend.config.server.reveal_password()
        return TimestampSigner(secret, self.salt, digest_method=hashlib.sha256)

    def _name(self, backend: Backend) -> str:
        """Names the cookie after the archive, so that two sites on one host keep separate cookies."""
        return f"{self.name}-{hashlib.sha256(bytes(backend.key.path.resolve())).hexdigest()[:12]}"


EDITOR = SignedCookie("newsblaster", "itsdangerous.Signer", timedelta(days=30))  # the library's default salt
READER = SignedCookie("newsblaster-reader", "reader", timedelta(days=400))  # the most that browsers allow
