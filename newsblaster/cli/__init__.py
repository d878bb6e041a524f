"""The command line. Commands import what they need when they run, so that --help answers at once."""

import os
import signal
import sys

import typer

from crawler.errors import CrawlError
from newsblaster.cli import (
    archive,
    evaluation,
    files,
    init,
    labels,
    maintenance,
    models,
    pictures,
    runs,
    search,
    sources,
    status,
)
from newsblaster.cli.terminal import say
from newsblaster.errors import InputError, NewsblasterError
from pipeline.errors import PipelineError, UnusableInputError


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(version("newsblaster"))
        raise typer.Exit


app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["--help", "-h"], "max_content_width": 110},
)
for commands in (
    init.app,
    runs.app,
    status.app,
    archive.app,
    search.app,
    maintenance.app,
    files.app,
    pictures.app,
    models.app,
    evaluation.app,
):
    app.add_typer(commands)
app.add_typer(labels.app, name="labels")
app.add_typer(sources.app, name="sources")


@app.callback()
def _newsblaster(
    version: bool = typer.Option(False, "--version", help="Print the version.", callback=_show_version),
) -> None:
    """A self-hosted news aggregator. Try `newsblaster demo` first."""


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # stop as tidily as on Ctrl-C
    # Work is spread over the cores an item at a time; BLAS threads would only spin beside it.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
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


def _fail(message: str, exit_status: int) -> None:
    say(f"Error: {message}")
    sys.exit(exit_status)
