"""Starts the sample publishers on the loopback address."""

import socket
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from threading import Thread
from typing import Literal

from werkzeug.serving import WSGIRequestHandler, make_server

from newsblaster.demo.outlet_app import OutletApp

HOST = "127.0.0.1"


@dataclass(frozen=True)
class DemoSource:
    name: str
    url: str
    section: str | None


class DemoPublishers:
    def __init__(self, sites: OutletApp, port: int) -> None:
        self._sites = sites
        self.port = port
        self.sources = [
            DemoSource(
                o.name, f"http://{HOST}:{port}/{o.id}/{o.listing.removesuffix('index.html')}", o.section
            )
            for o in sites.outlets.values()
        ]

    def publish_day(self, day: Literal[1, 2]) -> None:
        """Publish the articles up to that day: day 1 is about a day ago, day 2 the last few hours."""
        self._sites.day = day


class _QuietHandler(WSGIRequestHandler):
    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        """The crawler reports its own progress."""


@contextmanager
def serve_publishers(port: int = 0, started: datetime | None = None) -> Iterator[DemoPublishers]:
    """Serves the publishers on `port`, or on a free one for 0. Raises OSError if the port is in use."""
    sites = OutletApp(started)
    # Bound here because Werkzeug would exit the process over a port in use.
    with socket.create_server((HOST, port)) as listener:
        server = make_server(HOST, port, sites.app, True, request_handler=_QuietHandler, fd=listener.fileno())
        thread = Thread(target=server.serve_forever, kwargs={"poll_interval": 0.05}, daemon=True)
        thread.start()
        try:
            yield DemoPublishers(sites, listener.getsockname()[1])
        finally:
            server.shutdown()
            thread.join()
