"""What the routes share."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from flask import Response, request
from jinja2 import Environment

from newsblaster.config import Config, load_config
from newsblaster.errors import BusyError, InputError
from newsblaster.server.keys import EditorKey
from newsblaster.server.republishing import Republisher
from newsblaster.site import paths, publish
from newsblaster.site.templating import create_environment, render_template
from newsblaster.stages.context import RunStats
from newsblaster.stages.refresh import refresh_stories
from newsblaster.stages.runner import run_command
from newsblaster.store.archive import Archive, open_archive
from newsblaster.store.categories import apply_renames


class Backend:
    def __init__(self, config: Config, log: Callable[[str], None]) -> None:
        self._config, self._templates = config, create_environment(config)
        self._config_stamp: tuple[int, ...] = ()
        self.config_error = ""  # why the file is not the config in use
        self._renames_applied_for: Config | None = None
        self._lock = threading.Lock()
        self.log = log
        with self.archive():
            pass  # an archive that cannot be used is reported now, not to the first reader
        self.key = EditorKey(config.data)
        self.republisher = Republisher(self._publish, log)
        self.reclassifier = Republisher(self._reclassify, log)

    @property
    def config(self) -> Config:
        return self._current()[0]

    @property
    def templates(self) -> Environment:
        return self._current()[1]

    @contextmanager
    def archive(self) -> Iterator[Archive]:
        config = self.config
        with open_archive(config.data) as archive:
            if config is not self._renames_applied_for:
                apply_renames(archive, config)
                self._renames_applied_for = config
            yield archive

    def page(self, template: str, status: int = 200, /, **values: object) -> Response:
        """Renders a page with relative links, so that a proxy may put the server under any path."""
        return Response(render_template(self.templates, template, request.path[1:], values), status)

    def has_edition(self) -> bool:
        return (self._config.output / paths.FRONT).exists()

    def has_page(self, path: str) -> bool:
        """Returns whether a story or a photo of the archive has a page that the server can send."""
        return bool(self.config.site.days) or (self.config.output / path).exists()

    def _publish(self) -> None:
        if self.has_edition():
            with self.archive() as archive:
                if not refresh_stories(self.config, archive):
                    self.republisher.request_later()
                publish(self.config, archive)

    def _reclassify(self) -> None:
        """Does what `newsblaster train` does, which sorts the archive into categories that have changed."""
        try:
            if self.has_edition():
                run_command(self.config, "train", RunStats())
        except BusyError:
            self.reclassifier.request_later()

    def _current(self) -> tuple[Config, Environment]:
        """Reloads a changed config, since the server and the scheduled runs must use the same one."""
        with self._lock, suppress(FileNotFoundError):  # some editors save by deleting first
            saved = self._config.path.stat()
            # Two saves may fall into one tick of the file system's clock.
            if (stamp := (saved.st_mtime_ns, saved.st_ino, saved.st_size)) != self._config_stamp:
                self._config_stamp, self.config_error = stamp, ""
                try:
                    config = load_config(self._config.path)
                    self._config, self._templates = config, create_environment(config)
                except InputError as error:
                    self.config_error = str(error)
                    self.log(f"The server keeps its earlier config. {error}")
        return self._config, self._templates
