"""Puts the application on a port of 127.0.0.1."""

import logging
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from waitress.server import create_server

from newsblaster.config import Config
from newsblaster.errors import NewsblasterError
from newsblaster.server.app import LARGEST_BODY, create_app

HOST = "127.0.0.1"


@dataclass(frozen=True)
class Server:
    url: str
    run: Callable[[], None]  # until interrupted


@contextmanager
def listening(config: Config, port: int) -> Iterator[Server]:
    app = create_app(config)
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        cause = error.strerror.partition(" (")[0] if error.strerror else error
        raise NewsblasterError(
            f"Cannot listen on port {port}: {cause}. Choose another with --port."
        ) from None
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a page of thumbnails always makes a queue
    with listener:
        server = create_server(
            app, sockets=[listener], threads=8, max_request_body_size=LARGEST_BODY, ident="Newsblaster"
        )
        yield Server(f"http://{HOST}:{listener.getsockname()[1]}/", server.run)
