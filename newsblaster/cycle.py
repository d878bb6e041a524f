"""One run over the archive: the stages in order, under a lock, with an account of what they did."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime

from filelock import FileLock, Timeout

from newsblaster.config import Config
from newsblaster.errors import BusyError, NewsblasterError
from newsblaster.site import publish
from newsblaster.stages.annotation import annotate_photos
from newsblaster.stages.categories import categorize
from newsblaster.stages.crawl import crawl_sources
from newsblaster.stages.removal import prune
from newsblaster.stages.stories import compose_editions, place_articles, tell_stories
from newsblaster.stages.training import train_models
from newsblaster.stages.work import Account, Work
from newsblaster.store import editions, runs
from newsblaster.store.archive import open_archive
from pipeline.errors import ModelUnavailableError
from pipeline.progress import Progress, silent


def publish_site(work: Work) -> None:
    compose_editions(work)
    if editions.latest(work.archive):
        work.account.pages = publish(work.config, work.archive, work.progress)


STAGES: dict[str, Callable[[Work], None]] = {
    "crawl": crawl_sources,
    "cluster": place_articles,
    "summarize": tell_stories,
    "annotate": annotate_photos,
    "train": train_models,
    "categorize": categorize,
    "prune": prune,
    "publish": publish_site,
}
COMMANDS: dict[str, Sequence[str]] = {
    "run": [*STAGES],
    "crawl": ["crawl"],
    **dict.fromkeys(["build", "import"], [*STAGES][1:]),
    **dict.fromkeys(["train", "remove"], [*STAGES][3:]),
}


def run_cycle(
    config: Config,
    command: str,
    account: Account,
    progress: Progress = silent,
    now: datetime | None = None,
    first: Callable[[Work], None] | None = None,
) -> None:
    """Fills in `account` as it goes, so that a run that fails can still say what it did.

    `first` changes the archive before the stages run, under the same lock.
    """
    config.check_surroundings()
    with open_archive(config.data) as archive, _only_run(config):
        work = Work(config, archive, now or datetime.now(UTC), progress, account)
        run = runs.start(archive, command, work.now)
        try:
            if first:
                first(work)
            _run_stages(work, COMMANDS[command])
        except BaseException as error:
            runs.finish(archive, run, vars(account), str(error) or "interrupted")
            raise
        runs.finish(archive, run, vars(account), None)


def _run_stages(work: Work, stages: Sequence[str]) -> None:
    for stage in stages:
        start = time.monotonic()
        try:
            STAGES[stage](work)
        except ModelUnavailableError as error:
            raise NewsblasterError(
                f"{error}\nWhat was crawled is kept, and the next run goes on with it."
            ) from error
        finally:
            work.account.seconds[stage] = round(time.monotonic() - start, 2)
    if "crawl" in stages and not work.account.sources_reached:
        raise NewsblasterError("No source could be reached.")
    if "publish" in stages and not editions.latest(work.archive):
        raise NewsblasterError("There is nothing to publish, as the archive has no articles yet.")


@contextmanager
def _only_run(config: Config) -> Iterator[None]:
    """The system frees the lock when its process ends, however that happens."""
    try:
        held = FileLock(config.data / "run.lock").acquire(blocking=False)
    except Timeout:
        raise BusyError(
            f"Another run is at work on the archive in {config.data}. Try again when it has finished."
        ) from None
    with held:
        yield
