"""Drives the product through its command line."""

import json
import re
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from queue import Queue

COMMAND = [sys.executable, "-P", "-m", "newsblaster"]


@dataclass
class Installation:
    """A folder in which commands run."""

    folder: Path

    def call(self, *arguments, status=0, **options):
        done = subprocess.run(
            [*COMMAND, *map(str, arguments)], cwd=self.folder, capture_output=True, text=True, **options
        )
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr
        return done

    def rows(self, *arguments, **options):
        return [json.loads(line) for line in self.call(*arguments, **options).stdout.splitlines()]

    @contextmanager
    def serving(self):
        """`serve` on a free port, for the length of the block."""
        command = [*COMMAND, "serve", "--port", "0"]
        with subprocess.Popen(command, cwd=self.folder, stderr=subprocess.PIPE, text=True) as process:
            try:
                yield Serving(process)
            finally:
                process.terminate()


@dataclass
class Serving:
    process: subprocess.Popen
    _lines: Queue = field(default_factory=Queue)

    def __post_init__(self):
        threading.Thread(target=self._listen, daemon=True).start()
        self.url = self.wait_for(r"Serving .* at (http\S+)/ ")[1]

    def _listen(self):
        with suppress(ValueError):  # the pipe is closed once the server has stopped
            for line in self.process.stderr:
                self._lines.put(line)

    def wait_for(self, pattern):
        """The match in the next line of its messages that has one."""
        while not (match := re.search(pattern, self._lines.get(timeout=120))):
            pass
        return match
