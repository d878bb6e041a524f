"""An input that crashes a model costs one run, and a kill costs no input."""

import os
import runpy
import signal
from functools import partial
from pathlib import Path

import pytest
from PIL import Image

from newsblaster.crash_guard import guard
from newsblaster.guarded_encoders import GuardedEncoders
from newsblaster.stages.context import RunContext, RunStats
from newsblaster.stages.names import find_names
from pipeline.errors import ModelUnavailableError
from pipeline.progress import silent
from tests.commands import FORKS
from tests.newsblaster.site.newsroom import open_newsroom

POISON = Path(__file__).with_name("poison")


def exit_status(function, *arguments):
    (process := FORKS.Process(target=function, args=arguments)).start()
    process.join()
    return process.exitcode


def run_poisoned(function, *arguments):
    os.environ["PYTHONPATH"] = os.pathsep.join([str(POISON), str(POISON.parents[2])])
    runpy.run_path(str(POISON / "sitecustomize.py"))
    function(*arguments)


def encode_text(folder):
    assert not GuardedEncoders(folder).texts(["Poison"]).any()


def encode_photo(folder):
    Image.new("RGB", (9, 9), "red").save(path := folder / "Poison.png")
    assert not GuardedEncoders(folder).photos([path]).any()


def name_people(folder):
    with open_newsroom(folder) as room:
        if not room.archive.value("SELECT 1 FROM articles"):
            room.report(title="Mayor Jane Poison opens a bridge in Paris", text="")
        find_names(RunContext(room.config, room.archive, room.now, silent, RunStats()))
        assert set(room.archive.column("SELECT kind FROM names")) == {"country", "place"}
        assert not room.archive.column("SELECT item FROM naming_queue")


@pytest.mark.parametrize("work", [encode_text, encode_photo, name_people])
def test_an_input_that_crashes_a_model_is_set_aside_by_the_next_run(tmp_path, work):
    assert [exit_status(run_poisoned, work, tmp_path) for _ in range(2)] == [-signal.SIGSEGV, 0]


def be_killed(folder, inputs):
    with guard(folder, "number", inputs, min, 0):
        signal.raise_signal(signal.SIGKILL)


def test_only_an_input_that_fails_by_itself_is_blamed(tmp_path):
    inputs = [1, 2, -3, 4, 5]
    assert exit_status(be_killed, tmp_path, inputs) == -signal.SIGKILL
    with (
        pytest.raises(ModelUnavailableError, match="any input"),
        guard(tmp_path, "number", inputs, bytes, -1),
    ):
        pass
    with guard(tmp_path, "number", inputs, bytes, 0) as culprits:  # `bytes` fails on a negative number
        assert culprits == {2}
    with guard(tmp_path, "number", [1, 2, 4, 5], partial(bytes, -1), 0) as culprits:  # no trial is needed
        assert not culprits
