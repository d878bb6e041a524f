"""The command that tells how things stand."""

from dataclasses import asdict
from datetime import UTC, datetime, tzinfo
from typing import TYPE_CHECKING, Annotated

import typer

from newsblaster.cli.archive import opened
from newsblaster.cli.options import DEFAULT_CONFIG, ConfigFile
from newsblaster.cli.terminal import count, print_rows, print_table
from newsblaster.errors import NewsblasterError

if TYPE_CHECKING:
    from newsblaster.status import SystemStatus

app = typer.Typer()


@app.command()
def status(
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    check: Annotated[bool, typer.Option("--check", help="Exit with 1 if there is a problem.")] = False,
    config: ConfigFile = DEFAULT_CONFIG,
) -> None:
    """Show the archive's size, the last run and each source's health."""
    from newsblaster.status import get_status

    with opened(config) as (settings, archive):
        standing = get_status(settings, archive, datetime.now(UTC))
    if as_json:
        print_rows([asdict(standing)])
    else:
        _print_overview(standing, settings.schedule.zone)
        print()
        _print_sources(standing, settings.schedule.zone)
    if check and standing.problems:
        raise NewsblasterError(" ".join(standing.problems))


def _print_overview(standing: "SystemStatus", zone: tzinfo) -> None:
    totals, disk = standing.totals, standing.disk
    holdings = count(totals["articles"], "article"), count(totals["stories"], "story", "stories")
    overview = [
        ("Archive", ", ".join([*holdings, count(totals["photos"], "photo")])),
        (
            "Disk",
            f"{_size(disk.total)}, growing by {_size(disk.growth_per_day)} a day; {_size(disk.free)} free",
        ),
        (
            "Waiting",
            f"{count(totals['waiting_pages'], 'page')}, {count(totals['pending_labels'], 'suggestion')}",
        ),
        ("Edition", standing.edition or "none yet"),
    ]
    if run := standing.last_run:
        outcome = run.error or ("succeeded" if run.finished else "not finished")
        overview.append(("Last run", f"`{run.command}` at {_when(run.started, zone)}: {outcome}"))
    print_table([*overview, *(("Problem", problem) for problem in standing.problems)])


def _print_sources(standing: "SystemStatus", zone: tzinfo) -> None:
    rows: list[tuple[object, ...]] = [("Source", "Articles", "Last success", "Last error", "URL")]
    for source in sorted(standing.sources, key=lambda source: not source.failing):
        error = f"{_when(source.last_error_at, zone)}: {source.last_error}" if source.last_error else ""
        rows.append((source.name, source.articles, _when(source.last_success, zone), error, source.url))
    print_table(rows)


def _when(moment: str | None, zone: tzinfo) -> str:
    return f"{datetime.fromisoformat(moment).astimezone(zone):%Y-%m-%d %H:%M}" if moment else "never"


def _size(octets: int) -> str:
    return f"{octets / 10**9:,.1f} GB" if octets >= 10**9 else f"{octets / 10**6:.1f} MB"
