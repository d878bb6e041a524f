"""Runs a command's stages in order, under a lock, and records what they did."""

import time
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from datetime import UTC, datetime

from newsblaster.config import Config
from newsblaster.errors import NewsblasterError
from newsblaster.notify import KILLED, notifying, report_failure
from newsblaster.site import check_output
from newsblaster.stages.annotate import annotate_photos
from newsblaster.stages.classify import classify_articles, classify_items
from newsblaster.stages.clock import check_clock
from newsblaster.stages.cluster import cluster_articles
from newsblaster.stages.context import RunContext, RunStats
from newsblaster.stages.index import index_words
from newsblaster.stages.locks import run_lock
from newsblaster.stages.names import find_names
from newsblaster.stages.prune import prune_archive
from newsblaster.stages.publish import publish_site
from newsblaster.stages.refresh import publish_withdrawals
from newsblaster.stages.revisit import revisit_quoted
from newsblaster.stages.summarize import summarize_stories
from newsblaster.stages.train import train_models
from newsblaster.stages.work_ahead import crawl_and_work_ahead
from newsblaster.status import LOW_SPACE_PROBLEM
from newsblaster.store import editions, regrouping, runs
from newsblaster.store.archive import open_archive
from pipeline.errors import ModelUnavailableError
from pipeline.progress import Progress, silent

STAGES: dict[str, Callable[[RunContext], None]] = {
    "crawl": crawl_and_work_ahead,
    "genre": classify_articles,
    "cluster": cluster_articles,
    "summarize": summarize_stories,
    "revisit": revisit_quoted,
    "annotate": annotate_photos,
    "train": train_models,
    "classify": classify_items,
    "prune": prune_archive,
    "names": find_names,
    "index": index_words,
    "publish": publish_site,
    "withdraw": publish_withdrawals,
}
REGROUPING_STAGES = "cluster", "summarize"
SHRINKING_STAGES = "prune", "publish", "withdraw"  # which go on while the disk is nearly full
RELABEL_AND_PUBLISH = ("annotate", "train", "classify", "prune", "names", "index", "publish")
ANALYZE_AND_PUBLISH = ("genre", "cluster", "summarize", *RELABEL_AND_PUBLISH)
COMMANDS: dict[str, Sequence[str]] = {
    "run": ("crawl", "genre", "cluster", "summarize", "revisit", *RELABEL_AND_PUBLISH),
    "crawl": ("crawl", "withdraw"),
    "build": ANALYZE_AND_PUBLISH,
    "import": ANALYZE_AND_PUBLISH,
    "train": ("genre", "summarize", *RELABEL_AND_PUBLISH),
    "remove": RELABEL_AND_PUBLISH,
}


def run_command(
    config: Config,
    command: str,
    stats: RunStats,
    progress: Progress = silent,
    now: datetime | None = None,
    first: Callable[[RunContext], None] | None = None,
) -> None:
    """Fills in `stats` as it goes, so that a run that fails can still say what it did.

    `first` changes the archive before the stages run, under the same lock.
    """
    with notifying(config, command):
        config.check_environment()
        check_output(config)
        with open_archive(config.data) as archive, run_lock(config, command):
            for previous in runs.get_recent(archive, 1):
                if not previous.finished:  # and yet it does not hold the lock
                    report_failure(config, previous.command, KILLED)
            context = RunContext(
                config, archive, now or datetime.now(UTC), progress, stats, is_poll=command == "crawl"
            )
            if not now:
                check_clock(context)
            _run_recorded(context, command, first)


def _run_recorded(context: RunContext, command: str, first: Callable[[RunContext], None] | None) -> None:
    run = runs.start(context.archive, command, context.system_time)
    try:
        if first:
            first(context)
        _run_stages(context, COMMANDS[command])
        _check_outcome(context, command)
    except BaseException as error:
        runs.finish(context.archive, run, vars(context.stats), str(error) or "interrupted")
        raise
    runs.finish(context.archive, run, vars(context.stats), None)


def _run_stages(context: RunContext, stages: Sequence[str]) -> None:
    for stage in stages:
        if stage not in SHRINKING_STAGES and context.is_paused():
            continue
        start = time.monotonic()
        try:
            with regrouping.lock(context.archive) if stage in REGROUPING_STAGES else nullcontext():
                STAGES[stage](context)
        except ModelUnavailableError as error:
            raise NewsblasterError(
                f"{error}\nWhat was crawled is kept, and the next run goes on with it."
            ) from error
        finally:
            context.stats.seconds[stage] = round(time.monotonic() - start, 2)


def _check_outcome(context: RunContext, command: str) -> None:
    stages = COMMANDS[command]
    if context.stats.photos_paused and command != "remove":
        raise NewsblasterError(LOW_SPACE_PROBLEM)
    if "crawl" in stages and context.config.active_sources and not context.stats.sources_reached:
        raise NewsblasterError("No source could be reached.")
    if "publish" in stages and not editions.get_latest_date(context.archive):
        raise NewsblasterError("There is nothing to publish, as the archive has no articles yet.")
