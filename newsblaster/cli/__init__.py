"""The command line: its global options, and how it reports errors."""

import logging
import os
import signal
import sys

import typer

from crawler.errors import CrawlError
from newsblaster.cli.logs import configure_logging, enable_verbose_logging
from newsblaster.cli.registry import LazyGroup
from newsblaster.cli.terminal import say
from newsblaster.errors import InputError, NewsblasterError, hide_passwords
from pipeline.errors import PipelineError, UnusableInputError

logger = logging.getLogger(__name__)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(version("newsblaster"))
        raise typer.Exit


def _set_verbose(asked: bool) -> None:
    if asked:
        enable_verbose_logging()


app = typer.Typer(
    cls=LazyGroup,
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["--help", "-h"], "max_content_width": 110},
)


@app.callback()
def _newsblaster(
    version: bool = typer.Option(False, "--version", help="Print the version.", callback=_show_version),
    verbose: bool = typer.Option(
        False,
        "--verbose",
        help="Log each step, and show the tracebacks of errors.",
        callback=_set_verbose,
        expose_value=False,
    ),
) -> None:
    """A self-hosted news aggregator. Try `newsblaster demo` first."""


def tune_threads() -> None:
    # Work is spread over the cores an item at a time; BLAS threads would only spin beside it.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    # The thread that stores a crawl waits for the GIL after every query, 5 ms by default.
    sys.setswitchinterval(0.0005)


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # stop as tidily as on Ctrl-C
    tune_threads()
    configure_logging()
    try:
        app(prog_name="newsblaster")
    except NewsblasterError as error:
        _fail(str(error), error.exit_status)
    except PipelineError as error:
        _fail(str(error), InputError.exit_status if isinstance(error, UnusableInputError) else 1)
    except CrawlError as error:
        _fail(str(error), 1)
    except OSError as error:
        cause = error.strerror or str(error)
        _fail(f"{cause}: {error.filename}" if error.filename else cause, 1)
    except Exception:
        logger.exception("Newsblaster stopped on an unexpected error.")
        sys.exit(1)


def _fail(message: str, exit_status: int) -> None:
    logger.debug("The command failed.", exc_info=sys.exception())
    say(f"Error: {hide_passwords(message)}")
    sys.exit(exit_status)
