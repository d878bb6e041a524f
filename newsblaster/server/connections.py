"""Waitress, with limits that keep stalled clients from shutting out the others."""

import socket
from contextlib import suppress

from flask import Flask
from waitress.adjustments import Adjustments
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import TcpWSGIServer

from newsblaster.server import guards

THREADS = 8  # they mostly wait for the disk, so their number does not follow the cores
MAX_CONNECTIONS = 150
MAX_WAITING = 100  # connections on which it is the client's turn to send or to receive
LARGER_BODIES = {
    guards.UPLOAD_PATH: Adjustments(max_request_body_size=guards.MAX_UPLOAD_BYTES),
    guards.OPML_PATH: Adjustments(max_request_body_size=guards.MAX_OPML_BYTES),
    guards.FIND_PATH: Adjustments(max_request_body_size=guards.MAX_QUERY_IMAGE_BYTES),
}


class _Parser(HTTPRequestParser):
    path: str
    headers: dict[str, str]

    def parse_header(self, header_plus: bytes) -> None:
        """Sets each path's limit, as Waitress takes in a whole body before the application sees any."""
        super().parse_header(header_plus)
        self.adj = LARGER_BODIES.get(self.path, self.adj)

    def received(self, data: bytes) -> int:
        """Declines pipelined requests, whose unread responses would block a thread. Clients then resend."""
        used = super().received(data)
        if self.completed and not self.empty and used < len(data):
            self.headers["CONNECTION"] = "close"
            return len(data)
        return used


class _Channel(HTTPChannel):
    parser_class = _Parser


class HttpServer(TcpWSGIServer):
    channel_class = _Channel
    active_channels: dict[int, HTTPChannel]  # type: ignore[assignment]  # the stubs have it wrong

    def __init__(self, app: Flask, listener: socket.socket) -> None:
        super().__init__(
            app,
            _sock=listener,
            bind_socket=False,
            sockinfo=(listener.family, listener.type, listener.proto, listener.getsockname()),
            threads=THREADS,
            connection_limit=MAX_CONNECTIONS,
            max_request_body_size=guards.MAX_FORM_BYTES,
            clear_untrusted_proxy_headers=False,
            ident="Newsblaster",
        )

    def readable(self) -> bool:
        """Makes room at each turn of the event loop, by dropping the clients that were silent longest."""
        waiting = [channel for channel in self.active_channels.values() if not channel.requests]
        for channel in sorted(waiting, key=lambda each: each.last_activity)[:-MAX_WAITING]:
            assert channel.socket  # a closed channel is not active
            channel.will_close = True
            with suppress(OSError):  # the client has gone
                channel.socket.shutdown(socket.SHUT_RDWR)  # or Waitress would wait to flush it first
        return super().readable()
