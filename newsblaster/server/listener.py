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
from newsblaster.server.auth import sign_in_message
from newsblaster.server.backend import Backend

HOST = "127.0.0.1"
LARGER_BODIES = {
    guards.UPLOAD_PATH: Adjustments(max_request_body_size=guards.MAX_UPLOAD_BYTES),
    guards.FIND_PATH: Adjustments(max_request_body_size=guards.MAX_QUERY_IMAGE_BYTES),
}


@dataclass(frozen=True)
class Server:
    url: str
    sign_in_message: str  # with the editor's sign-in link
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
            max_request_body_size=guards.MAX_FORM_BYTES,
            clear_untrusted_proxy_headers=False,
            ident="Newsblaster",
        )
        assert isinstance(server, TcpWSGIServer)
        server.channel_class = _Channel
        sign_in_text = sign_in_message(config, url, backend.key.secret())
        backend.key.on_renewal = lambda secret: log(sign_in_message(config, url, secret))
        backend.republisher.request()  # for labels that came just before the last stop
        yield Server(url, sign_in_text, server.run)


def _bind(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        cause = error.strerror.partition(" (")[0] if error.strerror else error
        raise NewsblasterError(
            f"Cannot listen on port {port}: {cause}. Choose another with --port."
        ) from None
