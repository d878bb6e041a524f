"""Commands that read the archive."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from enum import StrEnum, auto
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from newsblaster.cli.options import DEFAULT_CONFIG, ConfigFile
from newsblaster.cli.terminal import print_csv, print_rows, showing_progress
from newsblaster.errors import NewsblasterError

if TYPE_CHECKING:
    from newsblaster.config import Config
    from newsblaster.stages.context import RunContext
    from newsblaster.store.archive import Archive

app = typer.Typer()


class Part(StrEnum):
    ARTICLES = auto()
    PHOTOS = auto()
    STORIES = auto()
    LABELS = auto()


@contextmanager
def opened(path: Path) -> Iterator[tuple["Config", "Archive"]]:
    from newsblaster.config import load_config
    from newsblaster.store.archive import DATABASE, open_archive
    from newsblaster.store.categories import apply_renames

    config = load_config(path)
    if not (config.data / DATABASE).exists():
        raise NewsblasterError(f"There is no archive in {config.data} yet. `newsblaster run` starts one.")
    with open_archive(config.data) as archive:
        apply_renames(archive, config)
        yield config, archive


@contextmanager
def working(path: Path) -> Iterator["RunContext"]:
    """For a command that needs the archive's models, but is no run."""
    from newsblaster.stages.context import RunContext, RunStats

    with opened(path) as (config, archive), showing_progress() as progress:
        yield RunContext(config, archive, datetime.now(UTC), progress, RunStats())


@app.command()
def export(
    part: Annotated[Part, typer.Argument(case_sensitive=False)],
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV, with lists as JSON.")] = False,
    config: ConfigFile = DEFAULT_CONFIG,
) -> None:
    """Print a part of the archive as JSON Lines or CSV."""
    from newsblaster.store import exports

    with opened(config) as (_, archive):
        (print_csv if as_csv else print_rows)(exports.EXPORTERS[part](archive))
