"""Finds the names of the queued articles and photos, newest first, for as long as the run can spare."""

import logging
import time
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from newsblaster.batching import in_batches
from newsblaster.crash_guard import guard
from newsblaster.stages.context import RunContext
from newsblaster.store import names, naming_queue
from newsblaster.store.names import Name
from newsblaster.store.naming_queue import Wording
from pipeline.encoders.repository import ModelRepository
from pipeline.errors import ModelUnavailableError

if TYPE_CHECKING:
    from pipeline.names.recognizer import PersonRecognizer

ACTIVITY = "Finding names"
BATCH_SIZE = 2000  # a name is tagged once in a batch, so a large one is faster
MAX_SHARE_OF_RUN = 0.1
MIN_SECONDS = 30  # so that short runs also work off a backlog

logger = logging.getLogger(__name__)


def find_names(context: RunContext) -> None:
    archive = context.archive
    naming_queue.requeue_withdrawn(archive)
    if not (pending := naming_queue.get_pending(archive)):
        return
    recognizer = _get_recognizer(context)
    deadline = time.monotonic() + max(MIN_SECONDS, MAX_SHARE_OF_RUN * sum(context.stats.seconds.values()))
    for batch in in_batches(pending, BATCH_SIZE, ACTIVITY, context.progress):
        wordings = {item: naming_queue.get_wordings(archive, item) for item in batch}
        found = _find_guarded(context, wordings, recognizer)
        with archive.transaction():
            # An item that the crawl has changed meanwhile stays queued.
            done = [item for item in batch if naming_queue.get_wordings(archive, item) == wordings[item]]
            for item in done:
                names.save(archive, item, found[item])
            if can_finish_names(context):
                naming_queue.remove(archive, done)
        if time.monotonic() > deadline:
            break


def can_finish_names(context: RunContext) -> bool:
    """Returns False if the name model cannot be fetched, in which case items stay queued."""
    return context.config.name_model is None or _get_recognizer(context) is not None


def _get_recognizer(context: RunContext) -> "PersonRecognizer | None":
    from newsblaster.stages import name_finding  # loads NumPy

    def load() -> "PersonRecognizer | None":
        try:
            return name_finding.load_recognizer(context.config, context.progress)
        except ModelUnavailableError as error:
            logger.warning("People's names are left for a later run. %s", str(error).partition("\n")[0])
            return None

    return context.reuse("recognizer", load)


def _find_guarded(
    context: RunContext, wordings: Mapping[str, Sequence[Wording]], recognizer: "PersonRecognizer | None"
) -> dict[str, list[Name]]:
    """An item that crashes the name model is read without it, and so has no people."""
    from newsblaster.stages.name_finding import find_in_wordings

    items, blank = list(wordings.items()), ("a0", [Wording("", "They met Jane Smith.", "", "")])
    trial = partial(_try_items, context.config.name_model if recognizer else None)
    with guard(context.archive.folder, "name", items, trial, blank) as culprits:
        set_aside = dict(items[index] for index in culprits)
        others = {item: found for item, found in items if item not in set_aside}
        return find_in_wordings(others, recognizer) | find_in_wordings(set_aside, None)


def _try_items(model: str | Path | None, items: Sequence[tuple[str, Sequence[Wording]]]) -> None:
    from newsblaster.stages.name_finding import find_in_wordings
    from pipeline.names.recognizer import PersonRecognizer

    find_in_wordings(dict(items), PersonRecognizer(ModelRepository(model)) if model else None)
