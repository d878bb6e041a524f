"""Puts the application on a port of 127.0.0.1."""

import logging
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from waitress.adjustments import Adjustments
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import TcpWSGIServer, create_server

from newsblaster.config import Config
from newsblaster.errors import NewsblasterError
from newsblaster.server import guards
from newsblaster.server.app import create_app
from newsblaster.server.auth import invitation
from newsblaster.server.backend import Backend

HOST = "127.0.0.1"
LARGER_BODIES = {
    guards.UPLOAD_PATH: Adjustments(max_request_body_size=guards.LARGEST_UPLOAD),
    guards.FIND_PATH: Adjustments(max_request_body_size=guards.LARGEST_EXAMPLE),
}


@dataclass(frozen=True)
class Server:
    url: str
    invitation: str  # with the editor's sign-in link
    run: Callable[[], None]  # until interrupted


class _Parser(HTTPRequestParser):
    """Waitress takes in a whole body before the application sees any, so each path's limit is set here."""

    path: str

    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        self.adj = LARGER_BODIES.get(self.path, self.adj)


class _Channel(HTTPChannel):
    parser_class = _Parser


@contextmanager
def listening(config: Config, port: int, log: Callable[[str], None]) -> Iterator[Server]:
    backend = Backend(config, log)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a page of thumbnails always makes a queue
    with _bind(port) as listener:
        url = f"http://{HOST}:{listener.getsockname()[1]}/"
        server = create_server(
            create_app(backend),
            sockets=[listener],
            threads=8,
            max_request_body_size=guards.LARGEST_FORM,
            clear_untrusted_proxy_headers=False,
            ident="Newsblaster",
        )
        assert isinstance(server, TcpWSGIServer)
        server.channel_class = _Channel
        first_invitation = invitation(config, url, backend.key.secret())
        backend.key.on_renewal = lambda secret: log(invitation(config, url, secret))
        backend.republisher.request()  # for labels that came just before the last stop
        yield Server(url, first_invitation, server.run)


def _bind(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        cause = error.strerror.partition(" (")[0] if error.strerror else error
        raise NewsblasterError(
            f"Cannot listen on port {port}: {cause}. Choose another with --port."
        ) from None
