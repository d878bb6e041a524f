"""Finds the names of the queued articles and photos, newest first, for as long as the run can spare."""

import logging
import time

from newsblaster.batching import in_batches
from newsblaster.stages.context import RunContext
from newsblaster.store import names, naming_queue
from pipeline.errors import ModelUnavailableError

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
    from newsblaster.stages import name_finding  # loads NumPy

    try:
        recognizer = name_finding.load_recognizer(context.config, context.progress)
    except ModelUnavailableError as error:
        logger.warning("People's names are left for a later run. %s", str(error).partition("\n")[0])
        recognizer = None
    deadline = time.monotonic() + max(MIN_SECONDS, MAX_SHARE_OF_RUN * sum(context.stats.seconds.values()))
    for batch in in_batches(pending, BATCH_SIZE, ACTIVITY, context.progress):
        wordings = {item: naming_queue.get_wordings(archive, item) for item in batch}
        found = name_finding.find_in_wordings(wordings, recognizer)
        with archive.transaction():
            for item in batch:
                names.save(archive, item, found[item])
            if recognizer or context.config.name_model is None:
                naming_queue.remove(archive, batch)
        if time.monotonic() > deadline:
            break
