"""Content hashes and atomic writes."""

import hashlib
import os
from pathlib import Path
from threading import get_ident


def content_key(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def write_atomically(path: Path, content: bytes, mode: int | None = None) -> None:
    """Writes so that a reader never sees a partial file, even if the process is killed."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{os.getpid()}-{get_ident()}.part")
    try:
        if mode is not None:  # before the content, which may be secret
            temporary.touch(mode)
            temporary.chmod(mode)  # whatever the umask
        temporary.write_bytes(content)
        temporary.replace(path)
    except BaseException:
        temporary.unlink(missing_ok=True)
        raise
