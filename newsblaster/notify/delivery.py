"""Sends each destination the alerts and the digest that it has not had. What fails is simply still due."""

import logging
from datetime import datetime

from newsblaster.config import Config
from newsblaster.config.notify import Destination
from newsblaster.errors import NewsblasterError
from newsblaster.notify.alerts import find_problems, write_alert
from newsblaster.notify.digest import Digest, load_digest
from newsblaster.notify.sending import send
from newsblaster.store import notifications, runs
from newsblaster.store.archive import open_archive
from newsblaster.store.notifications import DestinationState
from newsblaster.store.wrong_times import TOLERANCE

logger = logging.getLogger(__name__)


def deliver(config: Config, now: datetime) -> None:
    state = notifications.load(config.data)
    records = state.destinations.values()
    problems, digest = dict(state.failures), None
    try:
        with open_archive(config.data) as archive:
            if runs.get_clock_doubt(archive):
                now = runs.get_last_time(archive) or now
            problems |= find_problems(config, archive, now)
            for record in records:
                record.alerts &= set(problems)
            if config.notify.digest and any(record.is_digest_due for record in records):
                digest = load_digest(config, archive)
    except NewsblasterError as error:  # the alert about it must still go out
        logger.debug("The archive could not be read for a digest. %s", error)

    for destination in config.notify.destinations:
        record = state.destinations[destination.key]
        try:
            if config.notify.alerts:
                _send_alert(config, destination, record, problems)
            if digest and record.is_digest_due:
                _send_digest(digest, destination, record, now)
            record.error = None
        except NewsblasterError as error:
            record.error = str(error)
            logger.warning("%s: %s The next crawl or run tries again.", destination.label, error)
        notifications.save(config.data, state)


def _send_alert(
    config: Config, destination: Destination, record: DestinationState, problems: dict[str, str]
) -> None:
    if new := [problem for key, problem in problems.items() if key not in record.alerts]:
        send(destination, write_alert(config, new), is_alert=True)
        record.alerts.update(problems)
        logger.info("An alert was sent to %s", destination.label)


def _send_digest(digest: Digest, destination: Destination, record: DestinationState, now: datetime) -> None:
    for sent in record.stories.values():  # a time from a wrong clock would hold back the story's follow-ups
        if sent.sent > now + TOLERANCE:
            sent.sent, sent.updated = now, ""
    if message := digest.write(record.stories):
        send(destination, message)
        logger.info("The digest was sent to %s", destination.label)
    record.stories, record.is_digest_due = digest.mark_sent(record.stories, now), False
