"""Changes a config file safely: one writer at a time, and only to a valid config."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from newsblaster.config.loading import load_config, parse_config
from newsblaster.errors import InputError
from newsblaster.formats.text import read_text
from pipeline.files import write_atomically

WRITE_PERMISSIONS = 0o222
SPACES_AND_CONTROLS = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]+")


class ConfigDraft:
    """A config's text with the changes made so far, and what that text means."""

    def __init__(self, path: Path) -> None:
        self.original = read_text(path)
        self.text = self.original.replace("\r\n", "\n")
        self.config = parse_config(self.text, path, needs_sources=False)

    def replace_text(self, text: str) -> None:
        self.config, self.text = parse_config(text, self.config.path), text


@contextmanager
def edit_config(path: Path) -> Iterator[ConfigDraft]:
    """Yields a draft of the file as it is now, and saves it if it was changed."""
    try:
        with FileLock(load_config(path, needs_sources=False).data / "config.lock"):
            draft = ConfigDraft(path)
            unchanged = draft.text
            yield draft
            if draft.text != unchanged:
                _save(draft, path)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. It was not changed.") from None


def to_one_line(text: str, field: str, max_length: int) -> str:
    """Returns typed text as a value for the config, or refuses it if it is empty or too long."""
    if not (line := SPACES_AND_CONTROLS.sub(" ", text).strip()):
        raise InputError(f"The {field} must not be empty.")
    if len(line) > max_length:
        raise InputError(f"The {field} may have {max_length} characters, and this one has {len(line):,}.")
    return line


def _save(draft: ConfigDraft, path: Path) -> None:
    mode = path.stat().st_mode
    if not (mode & WRITE_PERMISSIONS and os.access(path, os.W_OK)):  # a rename would not ask
        raise InputError(f"{path} is read-only, so it was not changed.")
    if read_text(path) != draft.original:  # a text editor takes no lock
        raise InputError(f"Another program has just saved {path}. Please try again.")
    text = draft.text.replace("\n", "\r\n") if "\r\n" in draft.original else draft.text
    write_atomically(path.resolve(), text.encode(), mode)
