"""Runs the command line again and again, killing it a commit later each time, until it finishes.

    python -m tests.newsblaster.kill_at_commits FOLDER MAX_KILLS COMMAND

Prints the number of kills. Each attempt is a fork, which spares it the imports.
"""

import os
import signal
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from newsblaster.cli import main
from newsblaster.store import archive
from tests.newsblaster.site.reader import faults


def die_before_commit(number):
    connect = archive.connect

    def count_down(statement):
        nonlocal number
        number -= statement == "COMMIT"
        if not number:
            os.kill(os.getpid(), signal.SIGKILL)

    def watched(folder):
        db = connect(folder)
        db.set_trace_callback(count_down)
        return db

    archive.connect = watched


def attempt(commit):
    if not (child := os.fork()):
        die_before_commit(commit)
        with suppress(SystemExit):
            main()
        os._exit(0)
    return os.WIFSIGNALED(os.waitpid(child, 0)[1])


if __name__ == "__main__":
    os.chdir(sys.argv.pop(1))
    max_kills, kills = int(sys.argv.pop(1)), 0
    for module in "newsblaster.stages.runner", "pipeline.classify.training", "pipeline.encoders.loading":
        import_module(module)
    while kills < max_kills and attempt(kills + 1):
        assert not Path("output").exists() or not faults(Path("output"))
        kills += 1
    print(kills)
