import logging
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from newsblaster.cli import app
from newsblaster.cli.progress import showing_progress
from newsblaster.cli.registry import COMMANDS
from newsblaster.errors import hide_passwords
from tests.commands import COMMAND


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_in_the_table_loads_and_takes_verbose(name):
    result = CliRunner().invoke(app, [name, "--help"])
    assert result.exit_code == 0
    assert "--verbose" in result.stdout


def test_help_lists_the_commands_without_importing_them(empty):
    script = "import sys, newsblaster.cli as c; c.app(['--help'], standalone_mode=False); print(*sys.modules)"
    printed = subprocess.check_output([sys.executable, "-P", "-c", script], cwd=empty.folder, text=True)
    assert set(COMMANDS) <= set(printed.split())
    assert "newsblaster.cli.commands" not in printed


@pytest.mark.parametrize("arguments", ["--verbose sources export", "sources export --verbose"])
def test_verbose_shows_an_errors_traceback_but_no_password(empty, arguments):
    (empty.folder / "config.toml").write_text('[[sources]]\nname = "A"\nurl = "ftp://me:hunter2@127.0.0.1/"')
    done = subprocess.run([*COMMAND, *arguments.split()], cwd=empty.folder, capture_output=True, text=True)
    assert done.returncode == 2
    assert "Traceback" in done.stderr
    assert "127.0.0.1/" in done.stderr
    assert "hunter2" not in done.stderr


@pytest.mark.parametrize(
    "url", ["http://me:hunter2@", "https://me@home:a@hunter2 b@", "me:hunter2@", "https://hunter2@"]
)
def test_passwords_are_hidden(url):
    hidden = hide_passwords(f'Cannot fetch "{url}news.example/feed"')
    assert "hunter2" not in hidden
    assert hidden.endswith('***@news.example/feed"')


def test_a_url_without_a_password_is_left_alone():
    assert hide_passwords("http://news.example:80/@desk") == "http://news.example:80/@desk"


def test_verbose_logs_each_activitys_start_and_time(caplog):
    with caplog.at_level(logging.INFO, "newsblaster"), showing_progress() as progress:
        for done in range(4):
            progress("Encoding", done, 3)
    started, finished = caplog.messages
    assert started == "Encoding: started"
    assert finished.startswith("Encoding: 3 done in ")
