"""Drives the product through its command line."""

import json
import multiprocessing
import os
import re
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from queue import Queue
from tempfile import TemporaryDirectory

from newsblaster.cli import main
from tests.template_cache import FOLDER_VARIABLE, cache_templates_in

COMMAND = [sys.executable, "-P", "-m", "newsblaster"]
FORKS = multiprocessing.get_context("forkserver")
FORKS.set_forkserver_preload(["tests.preload"])


@dataclass
class Installation:
    """A folder in which commands run."""

    folder: Path

    def call(self, *arguments, status=0, **options):
        done = self.attempt(*arguments, **options)
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr
        return done

    def attempt(self, *arguments, input="", env=None, preexec_fn=None):
        """Runs a command in a fork that has the imports loaded, whatever its outcome.

        With `env` it runs in a new interpreter, as libraries read their variables when they are imported.
        """
        arguments = [*map(str, arguments)]
        if env is None:
            return _run_in_fork(arguments, self.folder, input, preexec_fn)
        options = {"input": input, "env": env, "preexec_fn": preexec_fn}
        return subprocess.run(
            [*COMMAND, *arguments], cwd=self.folder, capture_output=True, text=True, **options
        )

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


def _run_in_fork(arguments, folder, input, preexec_fn):
    with TemporaryDirectory() as temporary:
        outputs = Path(temporary, "stdout"), Path(temporary, "stderr")
        process = FORKS.Process(
            target=_main, args=(arguments, folder, dict(os.environ), input, outputs, preexec_fn)
        )
        process.start()
        try:
            process.join()
        finally:
            process.kill()  # if the test has timed out
        return subprocess.CompletedProcess(arguments, process.exitcode, *map(Path.read_text, outputs))


def _main(arguments, folder, environment, input, outputs, preexec_fn):
    """Gives the fork what a new process would start with, and runs the command line in it."""
    for descriptor, path in enumerate(outputs, 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT), descriptor)
    reading, writing = os.pipe()
    os.set_blocking(writing, False)
    assert os.write(writing, input.encode()) == len(input.encode()), "The input must fit into a pipe."
    os.close(writing)
    os.dup2(reading, 0)
    sys.stdin, sys.argv[1:] = os.fdopen(0, closefd=False), arguments
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    cache_templates_in(environment[FOLDER_VARIABLE])
    if preexec_fn:
        preexec_fn()
    main()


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
