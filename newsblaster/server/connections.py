"""Waitress, with limits that keep stalled clients from shutting out the others."""

import socket
from contextlib import suppress
from functools import cache

from flask import Flask
from waitress.adjustments import Adjustments
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import TcpWSGIServer

from newsblaster.server import guards

THREADS = 8  # they mostly wait for the disk, so their number does not follow the cores
MAX_CONNECTIONS = 150
MAX_WAITING = 100  # connections on which it is the client's turn to send or to receive


@cache
def _with_body_limit(max_bytes: int) -> Adjustments:
    return Adjustments(max_request_body_size=max_bytes + 1)  # Waitress refuses a body of exactly its limit


class _Parser(HTTPRequestParser):
    path: str
    headers: dict[str, str]
    content_length: int
    is_too_large = False

    def parse_header(self, header_plus: bytes) -> None:
        """Sets each path's limit, as Waitress takes in a whole body before the application sees any.

        A request over the limit goes on at once without its body, for the application to refuse by its
        Content-Length with a page of its own.
        """
        super().parse_header(header_plus)
        self.adj = _with_body_limit(limit := guards.max_body_bytes(self.path))
        if self.content_length > limit:
            self.is_too_large, self.headers["CONNECTION"] = True, "close"
            self.content_length, self.body_rcv, self.expect_continue = 0, None, False

    def received(self, data: bytes) -> int:
        """Declines pipelined requests, whose unread responses would block a thread. Clients then resend."""
        used = super().received(data)
        if self.completed and not self.empty and used < len(data):
            self.headers["CONNECTION"] = "close"
            return len(data)
        return used


class _Channel(HTTPChannel):
    """Lingers after refusing a body. To close at once would reset a browser that is still sending it."""

    parser_class = _Parser
    requests: list[_Parser]
    must_linger = is_lingering = False

    def service(self) -> None:
        self.must_linger = self.requests[0].is_too_large
        super().service()

    def received(self, data: bytes) -> bool:
        return not self.is_lingering and super().received(data)

    def handle_close(self) -> None:
        if self.is_lingering or not (self.must_linger and self.will_close and self.socket):
            super().handle_close()
            return
        self.is_lingering, self.will_close = True, False
        with suppress(OSError):  # the client has gone, as the next read will find
            self.socket.shutdown(socket.SHUT_WR)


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
