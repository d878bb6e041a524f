"""A real web server on loopback, for tests."""

import hashlib
import ssl
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Reply:
    body: bytes | str | Iterable[bytes] = b""  # an iterable is sent piece by piece, as it yields
    content_type: str = "text/html; charset=utf-8"
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)


@dataclass
class Hit:
    at: float
    path: str  # with its query
    headers: Message
    status: int = 0


def redirect(location, status=302):
    return Reply(status=status, headers={"Location": location})


def in_turn(*replies):
    """A route that gives these replies in order, and then the last one for ever."""
    waiting = list(replies)
    return lambda hit: waiting.pop(0) if len(waiting) > 1 else waiting[0]


class Site(ThreadingHTTPServer):
    """Serves `routes` until closed, with ETags, and records each request in `hits`.

    A route is a path, with or without a query. `tls` is a trustme certificate.
    """

    request_queue_size = 64

    def __init__(self, host="127.0.0.1", tls=None):
        super().__init__((host, 0), _Handler)
        self.routes: dict[str, Reply | Callable[[Hit], Reply]] = {}
        self.hits: list[Hit] = []
        self.closed = threading.Event()  # a route that should hang can wait for this
        self.base = f"{'https' if tls else 'http'}://{host}:{self.server_port}"
        if tls:
            context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
            tls.configure_cert(context)
            self.socket = context.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def url(self, path="/"):
        return self.base + path

    def requested(self, path):
        """The hits on a path, whatever their queries."""
        return [hit for hit in self.hits if hit.path.partition("?")[0] == path]

    def server_close(self):
        self.closed.set()
        self.shutdown()
        super().server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError, ssl.SSLError):  # the client hung up
            super().handle()

    def do_GET(self):
        hit, routes = Hit(time.monotonic(), self.path, self.headers), self.server.routes
        self.server.hits.append(hit)
        route = routes.get(self.path) or routes.get(self.path.partition("?")[0]) or Reply(status=404)
        reply = route(hit) if callable(route) else route
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        hit.status, headers = reply.status, {"Content-Type": reply.content_type}
        if isinstance(body, bytes):
            headers["ETag"] = f'"{hashlib.sha256(body).hexdigest()[:16]}"'
            if reply.status == 200 and self.headers["If-None-Match"] == headers["ETag"]:
                hit.status, body = 304, b""
            headers["Content-Length"], body = str(len(body)), [body]
        else:
            headers["Connection"] = "close"
        self.send_response(hit.status)
        for name, value in (headers | reply.headers).items():
            self.send_header(name, value)
        self.end_headers()
        for piece in body:
            self.wfile.write(piece)

    def log_message(self, *_):
        pass
