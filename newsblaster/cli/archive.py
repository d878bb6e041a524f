"""Commands that read the archive."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from enum import StrEnum, auto
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from newsblaster.cli.options import DEFAULT_CONFIG, ConfigFile
from newsblaster.cli.terminal import count, print_rows, print_table, showing_progress
from newsblaster.errors import NewsblasterError

if TYPE_CHECKING:
    from newsblaster.config import Config
    from newsblaster.stages.work import Work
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

    config = load_config(path)
    if not (config.data / DATABASE).exists():
        raise NewsblasterError(f"There is no archive in {config.data} yet. `newsblaster run` starts one.")
    with open_archive(config.data) as archive:
        yield config, archive


@contextmanager
def working(path: Path) -> Iterator["Work"]:
    """For a command that needs the archive's models, but is no run."""
    from newsblaster.stages.work import Account, Work

    with opened(path) as (config, archive), showing_progress() as progress:
        yield Work(config, archive, datetime.now(UTC), progress, Account())


@app.command()
def export(
    part: Annotated[Part, typer.Argument(case_sensitive=False)], config: ConfigFile = DEFAULT_CONFIG
) -> None:
    """Print a part of the archive as JSON Lines."""
    from newsblaster.store import exports

    with opened(config) as (_, archive):
        print_rows(getattr(exports, part)(archive))


@app.command()
def status(config: ConfigFile = DEFAULT_CONFIG) -> None:
    """Show the archive's size, the last run and each source's health."""
    from newsblaster.store import editions, exports, runs, sources

    with opened(config) as (settings, archive):
        totals, edition, last_runs = (
            exports.totals(archive),
            editions.latest(archive),
            runs.recent(archive, 1),
        )
        health = sources.health(archive, settings.sources)

    def when(moment: str | None) -> str:
        local = moment and datetime.fromisoformat(moment).astimezone(settings.schedule.zone)
        return f"{local:%Y-%m-%d %H:%M}" if local else "never"

    holdings = count(totals["articles"], "article"), count(totals["stories"], "story", "stories")
    overview = [
        ("Archive", ", ".join([*holdings, count(totals["photos"], "photo")])),
        (
            "Waiting",
            f"{count(totals['waiting_pages'], 'page')}, {count(totals['pending_labels'], 'suggestion')}",
        ),
        ("Edition", edition or "none yet"),
    ]
    for run in last_runs:
        outcome = run.error or ("succeeded" if run.finished else "not finished")
        overview.append(("Last run", f"`{run.command}` at {when(run.started)}: {outcome}"))
    print_table(overview)
    print()
    rows = [
        (
            s.name,
            s.articles,
            when(s.last_success),
            s.last_error and f"{when(s.last_error_at)}: {s.last_error}",
            s.url,
        )
        for s in sorted(health, key=lambda source: not source.failing)
    ]
    heading = "Source", "Articles", "Last success", "Last error", "URL"
    print_table([heading, *([cell if cell is not None else "" for cell in row] for row in rows)])
