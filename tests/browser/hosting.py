"""Serves the site's files under a path prefix, as a static host with no label server would."""

from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

PREFIX = "/some/one/news"


class PrefixedFileHandler(SimpleHTTPRequestHandler):
    def translate_path(self, path):
        return super().translate_path(path.removeprefix(PREFIX) if path.startswith(PREFIX) else "/nowhere")

    def send_header(self, name, value):
        # Tests publish editions within a second of each other, which this header cannot tell apart.
        if name != "Last-Modified":
            super().send_header(name, value)

    def log_message(self, *_):
        pass


class StaticServer(ThreadingHTTPServer):
    request_queue_size = 64


@contextmanager
def static_host(folder, handler=PrefixedFileHandler):
    with StaticServer(("127.0.0.1", 0), partial(handler, directory=folder)) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}{PREFIX}"
        finally:
            server.shutdown()
