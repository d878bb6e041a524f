import re
from datetime import UTC, datetime, timedelta

import pytest

from newsblaster.config import load_config
from newsblaster.errors import InputError, NewsblasterError
from newsblaster.notify import notifying, report_failure
from newsblaster.notify.delivery import deliver
from newsblaster.stages.context import RunStats
from newsblaster.stages.runner import run_command
from newsblaster.store import runs, sources
from newsblaster.store.archive import DATABASE, open_archive
from tests.commands import Installation
from tests.newsblaster.notify.servers import PASSWORD


def configure(folder, urls, source='url = "http://gazette.test/feed"'):
    (folder / "config.toml").write_text(
        f'[crawl]\ndelay = 0\n[notify]\nurls = {urls!r}\n[[sources]]\nname = "Gazette"\n{source}'
    )
    return load_config(folder / "config.toml")


def test_a_failure_is_reported_once_until_it_has_gone_away(tmp_path, webhook):
    config = configure(tmp_path, f"json://{webhook.host}", f'url = "http://{webhook.host}"\npaused = true')
    with open_archive(config.data) as archive:
        runs.start(archive, "crawl", datetime.now(UTC))  # as a killed one leaves it
    run_command(config, "crawl", RunStats())  # which succeeds, as its one source is paused
    for _ in range(2):
        report_failure(config, "crawl", "Again.")
    killed, again = (alert["message"] for alert in webhook.take())
    assert ("The last crawl failed. It was killed" in killed, "Again." in again) == (True, True)

    (config.data / DATABASE).write_text("not a database " * 100)
    for _ in range(2):
        with pytest.raises(NewsblasterError, match="cannot be used"):
            run_command(config, "run", RunStats())
    [alert] = webhook.take()
    assert (alert["title"], alert["type"]) == ("Newsblaster needs attention", "failure")
    assert "The last run failed. The archive" in alert["message"]


def test_a_source_is_reported_after_an_outage_without_its_secrets(room, webhook):
    source = f"http://me:{PASSWORD}@gazette.test/feed?key={PASSWORD}"
    config = configure(room.config.path.parent, f"json://{webhook.host}", f'url = "{source}"')
    with notifying(config, "crawl"):
        now = datetime.now(UTC)
    sources.register(room.archive, source, "Gazette", "")
    room.archive.db.execute(
        "UPDATE sources SET last_success = ?, last_error = 'HTTP 404'", (now.isoformat(),)
    )
    for hours, expected in (1, 0), (7, 1), (8, 0):
        deliver(config, now + timedelta(hours=hours))
        assert [alert["message"] for alert in webhook.take()] == expected * [
            "• The source Gazette (http://gazette.test/feed) has stopped working: HTTP 404"
        ]


def test_the_test_message_says_what_went_wrong_and_shows_no_secret(tmp_path, webhook, mailbox, monkeypatch):
    monkeypatch.setenv("TOKEN", PASSWORD)
    webhook.status = 401
    urls = (
        mailbox.url(),
        mailbox.url("wrong-${TOKEN}"),
        f"json://{webhook.host}/${{TOKEN}}",
        "${TOKEN}",
        "${UNSET}",
    )
    configure(tmp_path, [*urls, f"nothing://{PASSWORD}"])
    done = Installation(tmp_path).attempt("notify", "--verbose")
    assert (done.returncode, len(mailbox)) == (1, 1)
    assert "Sesame" not in done.stderr + done.stdout
    for line in (
        "notify.urls[1] (mailto://): Sent.",
        "notify.urls[2] (mailto://): Sending failed: the server did not accept the user name and password.",
        "notify.urls[3] (json://): Sending failed: the service answered 401 Unauthorized.",
        "notify.urls[4] (${TOKEN}): Apprise does not know this kind of URL",
        "notify.urls[5] (${UNSET}): The config uses the environment variable UNSET, which is not set",
        "Error: 5 of 6 destinations got no message.",
    ):
        assert line in done.stderr


@pytest.mark.parametrize("urls", [PASSWORD, [[PASSWORD]], 8675309])
def test_a_faulty_destination_is_not_quoted(tmp_path, urls):
    with pytest.raises(InputError, match=r"notify\.urls") as error:
        configure(tmp_path, urls)
    assert not re.search("Sesame|8675309", str(error.value))
