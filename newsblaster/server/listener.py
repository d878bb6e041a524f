"""Puts the application on an address and a port."""

import errno
import logging
import os
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from newsblaster.config import Config
from newsblaster.errors import InputError, NewsblasterError
from newsblaster.server.addresses import Address
from newsblaster.server.app import create_app
from newsblaster.server.backend import Backend
from newsblaster.server.connections import HttpServer

HOST_ADVICE = "Give --host one of this machine's addresses or names, without a port, or 0.0.0.0 for all."


@dataclass(frozen=True)
class Server:
    url: str
    messages: list[str]  # who can reach it, and the editor's sign-in links
    http: HttpServer  # its `run` serves until interrupted


@contextmanager
def listening(config: Config, host: str, port: int, log: Callable[[str], None]) -> Iterator[Server]:
    config.server.reveal_password()  # an unset variable is reported now, not to the first reader
    backend, host = Backend(config, log), host.strip("[]")
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a page of thumbnails always makes a queue
    with _bind(host, port) as listener:
        address = Address(host, *listener.getsockname()[:2])
        server = HttpServer(create_app(backend, host), listener)
        messages = [*address.notes(config), address.sign_in_message(config, backend.key.secret())]
        backend.key.on_renewal = lambda secret: log(address.sign_in_message(backend.config, secret))
        backend.republisher.request()  # for labels that came just before the last stop
        yield Server(address.url, messages, server)


def _bind(host: str, port: int) -> socket.socket:
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    except (socket.gaierror, UnicodeError):
        raise InputError(f'"{host}" is neither an IP address nor a known name. {HOST_ADVICE}') from None
    family, *_, address = min(found, key=lambda each: each[0] != socket.AF_INET)  # IPv4 reaches more devices
    try:
        both = address[0] == "::" and socket.has_dualstack_ipv6()
        return socket.create_server(address, family=family, dualstack_ipv6=both)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else error
        if error.errno in (errno.EADDRINUSE, errno.EACCES):
            raise NewsblasterError(
                f"Cannot listen on port {port}: {cause}. Choose another with --port."
            ) from None
        raise InputError(f"Cannot listen on {host}: {cause}. {HOST_ADVICE}") from None
