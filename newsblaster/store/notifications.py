"""Records what each destination has been sent.

The record is a file beside the archive, so that even a failure of the archive is reported only once.
"""

import logging
from datetime import datetime
from pathlib import Path

from pydantic import BaseModel, ValidationError

from pipeline.files import write_atomically

logger = logging.getLogger(__name__)

FILE = "notifications.json"


class SentStory(BaseModel):
    sent: datetime
    updated: str  # the story's, at that time
    sentences: set[str]  # their digests, so that no text outlives its article


class DestinationState(BaseModel):
    is_digest_due: bool = False
    stories: dict[int, SentStory] = {}
    alerts: set[str] = set()  # the keys of the present problems that it has been told of
    error: str | None = None  # why something could not be sent


class NotificationState(BaseModel):
    failures: dict[str, str] = {}  # the alert for each command that has not succeeded since it failed
    destinations: dict[str, DestinationState] = {}


def load(folder: Path) -> NotificationState:
    try:
        return NotificationState.model_validate_json((folder / FILE).read_bytes())
    except FileNotFoundError:
        return NotificationState()
    except ValidationError:
        logger.warning("%s is damaged, so digests and alerts may be repeated once.", folder / FILE)
        return NotificationState()


def save(folder: Path, state: NotificationState) -> None:
    write_atomically(folder / FILE, state.model_dump_json().encode())
