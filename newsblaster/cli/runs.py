"""Commands that run a cycle, or a part of one, once or on a schedule."""

from collections.abc import Callable
from datetime import datetime
from typing import TYPE_CHECKING

import typer

from newsblaster.cli.account import report
from newsblaster.cli.options import DEFAULT_CONFIG, DEFAULT_PORT, ConfigFile, Port
from newsblaster.cli.terminal import say, showing_progress

if TYPE_CHECKING:
    from newsblaster.config import Config
    from newsblaster.stages.context import RunContext

app = typer.Typer()


@app.command()
def serve(port: Port = DEFAULT_PORT, config: ConfigFile = DEFAULT_CONFIG) -> None:
    """Serve the site, take label suggestions, and run the schedule."""
    from newsblaster.config import load_config

    serve_site(load_config(config), port)


@app.command()
def run(config: ConfigFile = DEFAULT_CONFIG) -> None:
    """Crawl, analyze, learn from new labels, and publish."""
    from newsblaster.config import load_config

    run_and_report(load_config(config), "run")


@app.command()
def crawl(config: ConfigFile = DEFAULT_CONFIG) -> None:
    """Only fetch new articles and photos."""
    from newsblaster.config import load_config

    run_and_report(load_config(config), "crawl")


@app.command()
def build(config: ConfigFile = DEFAULT_CONFIG) -> None:
    """Analyze and publish what has been fetched, without crawling."""
    from newsblaster.config import load_config

    run_and_report(load_config(config), "build")


def serve_site(config: "Config", port: int) -> None:
    from newsblaster.schedule import run_schedule
    from newsblaster.server import listening

    with listening(config, port, say) as server:
        say(f"Serving {config.site.title} at {server.url} until Ctrl-C.")
        say(server.invitation)
        with run_schedule(config, say):
            server.run()


def run_and_report(
    config: "Config",
    command: str,
    now: datetime | None = None,
    first: "Callable[[RunContext], None] | None" = None,
) -> None:
    from newsblaster.stages.context import RunStats
    from newsblaster.stages.runner import run_command

    account = RunStats()
    try:
        with showing_progress() as progress:
            run_command(config, command, account, progress, now, first)
    finally:
        report(config, account)
