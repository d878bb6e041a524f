"""No output shows a source's password."""

from dataclasses import asdict
from datetime import UTC, datetime

import pytest

from newsblaster.config.loading import load_config, parse_config
from newsblaster.errors import InputError
from newsblaster.store import runs
from newsblaster.store.archive import MIGRATIONS, Archive, connect, open_archive


def test_no_command_or_page_shows_a_password(empty, publisher):
    publisher.report("ferry")
    base = publisher.base.replace("//", "//me:hunter2@")
    sources = "".join(f'[[sources]]\nname = "A"\nurl = "{base}/{feed}"\n' for feed in ("feed", "missing"))
    (empty.folder / "config.toml").write_text(f'[crawl]\ndelay = 0\n[models]\nimage = "none"\n{sources}')
    commands = "--verbose run", "status", "status --json", "export articles", "sources export", "backup copy"
    results = [empty.call(*command.split()) for command in commands]
    results.append(empty.call("sources", "check", status=1))
    outputs = [result.stdout + result.stderr for result in results]
    assert f"{publisher.base}/missing" in outputs[0]
    output = load_config(empty.folder / "config.toml").output
    outputs += [file.read_text(errors="replace") for file in output.rglob("*.*")]
    assert not any("hunter2" in text for text in outputs)


def test_stored_runs_lose_their_passwords(tmp_path):
    errors = {"https://me:se@cret@a.test/@feed": "HTTP 503", "http://b.test/@feed": "HTTP 404"}
    old = Archive(tmp_path, connect(tmp_path))
    old.db.executescript(f"{MIGRATIONS[0].read_text()}; PRAGMA user_version = 1")
    runs.finish(old, runs.start(old, "run", datetime.now(UTC)), {"source_errors": errors}, None)
    old.db.close()
    with open_archive(tmp_path) as archive:
        account = asdict(runs.get_recent(archive, 1)[0])["account"]
    assert account == {
        "source_errors": {"https://a.test/@feed": "HTTP 503", "http://b.test/@feed": "HTTP 404"}
    }


@pytest.mark.parametrize(
    "url", ["me:secret@a.test", "socks5://me:secret@a.test", "http://me:secret/x@a.test"]
)
def test_a_faulty_address_is_reported_without_its_password(tmp_path, url):
    with pytest.raises(InputError, match=r"a\.test") as error:
        parse_config(f'[crawl]\nproxy = "{url}"\n[[sources]]\nname = "A"\nurl = "{url}"', tmp_path / "c.toml")
    assert "secret" not in str(error.value)
