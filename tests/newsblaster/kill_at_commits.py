"""Runs a command again and again, killing it a commit later each time, until it finishes."""

import os
import signal
from functools import partial

from newsblaster.store import archive
from tests.newsblaster.site.reader import faults


def count_kills(installation, max_kills, command):
    """Returns how often the command was killed. The site must be whole after each kill."""
    output = installation.folder / "output"
    for kills in range(max_kills):
        done = installation.attempt(command, preexec_fn=partial(die_before_commit, kills + 1))
        if done.returncode != -signal.SIGKILL:
            assert done.returncode == 0, done.stderr
            return kills
        assert not output.exists() or not faults(output)
    return max_kills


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
