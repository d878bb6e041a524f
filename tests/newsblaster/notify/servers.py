"""A real mail server and a real webhook, on loopback."""

import asyncio
import json
import threading
from contextlib import contextmanager
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, HTTPServer

from aiosmtpd.smtp import SMTP, AuthResult

PASSWORD = "s3cret-Sesame"


class Webhook(HTTPServer):
    """Keeps the bodies that it accepts. It echoes the path, as a careless service might."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.received, self.status, self.host = [], 200, f"127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def take(self):
        received, self.received = self.received, []
        return received

    def server_close(self):
        self.shutdown()
        super().server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.server.status == 200:
            self.server.received.append(body)
        self.send_response(self.server.status)
        self.end_headers()
        self.wfile.write(json.dumps({"error": self.path}).encode())

    def log_message(self, *_):
        pass


class Mailbox(list):
    port = 0

    def url(self, password=PASSWORD):
        return f"mailto://me:{password}@127.0.0.1:{self.port}?from=news@example.test&to=me@example.test"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802 (aiosmtpd's name)
        self.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"


@contextmanager
def open_mailbox():
    def authenticate(server, session, envelope, mechanism, login):
        return AuthResult(success=login.password == PASSWORD.encode(), handled=False)

    mailbox, loop = Mailbox(), asyncio.new_event_loop()
    options = {"authenticator": authenticate, "auth_require_tls": False, "hostname": "localhost"}
    server = loop.run_until_complete(loop.create_server(lambda: SMTP(mailbox, **options), "127.0.0.1", 0))
    mailbox.port = server.sockets[0].getsockname()[1]
    (thread := threading.Thread(target=loop.run_forever, daemon=True)).start()
    try:
        yield mailbox
    finally:
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        server.close()
        loop.close()
