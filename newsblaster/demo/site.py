"""A site of its own for the sample publishers."""

import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from urllib.parse import urlsplit

from newsblaster.config import Config, load_config
from newsblaster.demo.publishers import DemoPublishers, serve_publishers
from newsblaster.errors import NewsblasterError
from newsblaster.store import editions
from newsblaster.store.archive import open_archive
from pipeline.files import write_atomically

SETTINGS = """\
# The sources are fictional, and answer only while `newsblaster demo` runs.

[site]
title = "Newsblaster Demo"

[crawl]
delay = 0
"""


@dataclass(frozen=True)
class DemoSite:
    config: Config
    publishers: DemoPublishers

    def days(self) -> Iterator[tuple[int, datetime]]:
        """Publishes each day's news that is still to be crawled, and yields the time at which to crawl it."""
        with open_archive(self.config.data) as archive:
            is_new = editions.get_latest_date(archive) is None
        if is_new:
            self.publishers.publish_day(1)
            yield 1, datetime.now(UTC) - timedelta(days=1)
        self.publishers.publish_day(2)
        yield 2, datetime.now(UTC)


@contextmanager
def demo_site(folder: Path) -> Iterator[DemoSite]:
    """Starts the demo. A later one reuses the publishers' addresses, and keeps edits to the config."""
    path = folder / "config.toml"
    port = urlsplit(load_config(path).sources[0].url).port if path.exists() else None
    with ExitStack() as stack:
        try:
            publishers = stack.enter_context(serve_publishers(port or 0, _get_start(folder)))
        except OSError as error:
            raise NewsblasterError(
                f"The demo's publishers cannot listen on port {port}: {error.strerror}. "
                f"Stop the other demo, or delete {folder} to start afresh."
            ) from None
        if not path.exists():
            write_atomically(path, _config_for(publishers).encode())
        yield DemoSite(load_config(path), publishers)


def _get_start(folder: Path) -> datetime:
    """Returns when the demo first ran. Its news keeps its dates, or a later demo would revise it all."""
    if not (path := folder / "started.txt").exists():
        write_atomically(path, datetime.now(UTC).isoformat().encode())
    return datetime.fromisoformat(path.read_text("utf-8"))


def _config_for(publishers: DemoPublishers) -> str:
    lines = [SETTINGS]
    for source in publishers.sources:
        fields = {"name": source.name, "url": source.url, "section": source.section}
        lines += [
            "[[sources]]",
            *(f"{key} = {json.dumps(value)}" for key, value in fields.items() if value),
            "",
        ]
    return "\n".join(lines)
