"""Naming files by their content, and writing them whole."""

import hashlib
import os
from pathlib import Path
from threading import get_ident


def content_key(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def write_atomically(path: Path, content: bytes) -> None:
    """No reader, and no kill, finds half of the file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.getpid()}-{get_ident()}.part")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    except BaseException:
        draft.unlink(missing_ok=True)
        raise
