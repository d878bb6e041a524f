import re
import subprocess
from pathlib import Path

from tests.newsblaster.site.reader import contents, faults

GUIDE = Path(__file__).parents[3] / "docs/guide/hosting.md"


def test_the_guides_script_pushes_the_site_and_keeps_no_history(room, tmp_path):
    def run(*command):
        return subprocess.check_output(command, cwd=tmp_path, text=True)

    [script] = re.findall(r"```sh\n(#!/bin/sh\n.*?)```", GUIDE.read_text(), re.DOTALL)
    run("git", "init", "--quiet", "--bare", host := tmp_path / "host.git")
    room.configure("[site]\ndays = 1\n")
    for _ in range(3):
        room.story(shows=[room.photo()])
        room.night(days_on=3)
        run("sh", "-c", script, "publish", host)

    run("git", "clone", "--quiet", "--branch", "pages", host, clone := tmp_path / "clone")
    pushed = {path: content for path, content in contents(clone).items() if not path.startswith(".git/")}
    assert pushed == contents(room.output)
    assert "story/1.html" not in pushed
    assert not faults(clone)
    assert run("git", "-C", host, "rev-list", "--count", "--all") == "3\n"
    kept = run("git", "-C", "pages.git", "cat-file", "--batch-all-objects", "--batch-check")
    assert kept.count("blob") == len(set(pushed.values()))
