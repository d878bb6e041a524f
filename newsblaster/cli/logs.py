"""The log that --verbose writes to standard error. It never shows the password in a URL."""

import logging

from newsblaster.cli.terminal import say
from newsblaster.errors import hide_passwords

PACKAGES = "newsblaster", "crawler", "pipeline"  # libraries' debug logs can hold request headers
FORMAT = "%(asctime)s %(levelname)s %(name)s: %(message)s"


class _StderrHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(hide_passwords(self.format(record)))


def configure_logging() -> None:
    """Without --verbose, only warnings and errors are shown, as bare messages."""
    logging.lastResort = _StderrHandler(logging.WARNING)


def enable_verbose_logging() -> None:
    handler = _StderrHandler()
    handler.setFormatter(logging.Formatter(FORMAT))
    logging.basicConfig(handlers=[handler], force=True)
    for package in PACKAGES:
        logging.getLogger(package).setLevel(logging.DEBUG)
