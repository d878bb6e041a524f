"""A static host that has the site under a path, and knows nothing of labels."""

from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

PREFIX = "/some/one/news"


class Files(SimpleHTTPRequestHandler):
    def translate_path(self, path):
        return super().translate_path(path.removeprefix(PREFIX) if path.startswith(PREFIX) else "/nowhere")

    def log_message(self, *_):
        pass


class Host(ThreadingHTTPServer):
    request_queue_size = 64


@contextmanager
def static_host(folder):
    with Host(("127.0.0.1", 0), partial(Files, directory=folder)) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}{PREFIX}"
        finally:
            server.shutdown()
