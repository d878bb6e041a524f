"""The secret that makes someone the editor."""

import secrets
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

FILE = "editor.key"
LENGTH = 32  # hex digits


class EditorKey:
    """The editor's secret. It is read on each use, so that deleting its file revokes it at once."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE
        self.on_renewal: Callable[[str], None] = lambda _secret: None
        self._lock = threading.Lock()
        with suppress(FileNotFoundError):
            self.path.chmod(0o600)  # a restored copy may have lost its mode

    def secret(self) -> str:
        with self._lock:
            with suppress(FileNotFoundError):
                if len(kept := self.path.read_text("ascii", "ignore").strip()) >= LENGTH:
                    return kept
            return self._write_new()

    def renew(self) -> None:
        with self._lock:
            self._write_new()

    def _write_new(self) -> str:
        secret = secrets.token_hex(LENGTH // 2)
        # A temporary file is its owner's alone from the start.
        with tempfile.NamedTemporaryFile("w", dir=self.path.parent, prefix=".", delete=False) as draft:
            draft.write(f"{secret}\n")
        Path(draft.name).replace(self.path)
        self.on_renewal(secret)
        return secret
