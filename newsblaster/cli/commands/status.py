"""`status` reports on the archive, the last run and the sources."""

from dataclasses import asdict
from datetime import UTC, datetime, tzinfo
from typing import Annotated

import typer

from newsblaster.cli.options import DEFAULT_CONFIG, ConfigFile
from newsblaster.cli.terminal import count, print_rows, print_table
from newsblaster.errors import NewsblasterError
from newsblaster.status import SystemStatus, get_status
from newsblaster.store.sites import open_site


def show_status(
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    check: Annotated[bool, typer.Option("--check", help="Exit with 1 if there is a problem.")] = False,
    config_file: ConfigFile = DEFAULT_CONFIG,
) -> None:
    with open_site(config_file) as (config, archive):
        status = get_status(config, archive, datetime.now(UTC))
    if as_json:
        print_rows([asdict(status)])
    else:
        _print_overview(status, config.schedule.zone)
        print()
        _print_sources(status, config.schedule.zone)
    if check and status.problems:
        raise NewsblasterError(" ".join(status.problems))


def _print_overview(status: SystemStatus, zone: tzinfo) -> None:
    totals, disk = status.totals, status.disk
    counts = count(totals["articles"], "article"), count(totals["stories"], "story", "stories")
    used, growth, free = map(_format_size, (disk.total, disk.growth_per_day, disk.free))
    parts = {"database": disk.database, "photos": disk.photos, "site": disk.site, "other": disk.other}
    overview = [
        ("Archive", ", ".join([*counts, count(totals["photos"], "photo")])),
        ("Disk", f"{used}, growing by {growth} a day; {free} free"),
        ("Used by", ", ".join(f"{name} {_format_size(size)}" for name, size in parts.items())),
        (
            "Waiting",
            f"{count(totals['waiting_pages'], 'page')}, {count(totals['pending_labels'], 'suggestion')}",
        ),
        ("Edition", status.edition or "none yet"),
    ]
    if run := status.last_run:
        outcome = run.error or ("succeeded" if run.finished else "not finished")
        overview.append(("Last run", f"`{run.command}` at {_format_time(run.started, zone)}: {outcome}"))
    print_table([*overview, *(("Problem", problem) for problem in status.problems)])


def _print_sources(status: SystemStatus, zone: tzinfo) -> None:
    rows: list[tuple[object, ...]] = [("Source", "Articles", "Last success", "Error or warning", "URL")]
    for source in sorted(status.sources, key=lambda source: (not source.failing, not source.warning)):
        error = (
            f"{_format_time(source.last_error_at, zone)}: {source.last_error}"
            if source.last_error
            else source.warning or "paused" * source.paused
        )
        rows.append(
            (source.name, source.articles, _format_time(source.last_success, zone), error, source.url)
        )
    print_table(rows)


def _format_time(moment: str | None, zone: tzinfo) -> str:
    return f"{datetime.fromisoformat(moment).astimezone(zone):%Y-%m-%d %H:%M}" if moment else "never"


def _format_size(size: int) -> str:
    return f"{size / 10**9:,.1f} GB" if size >= 10**9 else f"{size / 10**6:.1f} MB"
