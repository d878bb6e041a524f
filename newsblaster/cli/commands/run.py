"""`run`, `crawl` and `build` run stages, and print a summary of the run."""

import logging
from collections.abc import Callable
from datetime import datetime

from newsblaster.cli.options import DEFAULT_CONFIG, ConfigFile
from newsblaster.cli.progress import showing_progress
from newsblaster.cli.terminal import count, say
from newsblaster.config import Config, load_config
from newsblaster.stages.context import RunContext, RunStats
from newsblaster.stages.runner import run_command

logger = logging.getLogger(__name__)


def run(config_file: ConfigFile = DEFAULT_CONFIG) -> None:
    run_and_report(load_config(config_file), "run")


def crawl(config_file: ConfigFile = DEFAULT_CONFIG) -> None:
    run_and_report(load_config(config_file), "crawl")


def build(config_file: ConfigFile = DEFAULT_CONFIG) -> None:
    run_and_report(load_config(config_file), "build")


def run_and_report(
    config: Config,
    command: str,
    now: datetime | None = None,
    first: Callable[[RunContext], None] | None = None,
) -> None:
    stats = RunStats()
    try:
        with showing_progress() as progress:
            run_command(config, command, stats, progress, now, first)
    finally:
        _print_summary(config, stats)


def _print_summary(config: Config, stats: RunStats) -> None:
    for stage, seconds in stats.seconds.items():
        logger.info("The %s stage took %.2f s", stage, seconds)
    timed, front_page = stats.seconds, config.output / "index.html"
    failures = [
        f"{source.name} ({source.shown_url}): {reason}"
        for source in config.sources
        if (reason := stats.source_errors.get(source.shown_url))
    ]
    reached = f"{stats.sources_reached} of {len(config.active_sources)} reached"
    fetched = f"{count(stats.articles, 'new article')}, {count(stats.photos, 'new photo')}"
    written = f"{front_page} ({count(stats.pages, 'file')} written)"

    _say_if(stats.sources_reached or failures, "Sources", reached, *failures)
    _say_if("crawl" in timed or stats.articles, "Fetched", fetched)
    _say_if(
        stats.changed or stats.withdrawn,
        "Revised",
        f"{stats.changed:,} changed, {stats.withdrawn:,} withdrawn",
    )
    _say_if(stats.clock_doubt, "Clock", stats.clock_doubt)
    _say_if("summarize" in timed, "Stories", f"{stats.stories:,} new or updated")
    trained = "\n".join(f"{task}: {outcome}" for task, outcome in stats.training.items())
    _say_if(trained, "Trained", *trained.splitlines())
    _say_if(stats.pruned, "Pruned", count(stats.pruned, "old article"))
    _say_if(stats.skipped, "Skipped", *(f"{why} ({n:,})" for why, n in stats.skipped.most_common()))
    _say_if(("publish" in timed or stats.pages) and front_page.exists(), "Site", written)
    _say_if(timed, "Archive", str(config.data))
    _say_if(timed, "Took", f"{sum(timed.values()):.1f} s")


def _say_if(condition: object, heading: str, *lines: str) -> None:
    for position, line in enumerate(lines if condition else ()):
        say(f"{'' if position else heading:<9}{line}")
