from datetime import timedelta

from lxml import html

from newsblaster.notify import notifying
from newsblaster.status import get_status
from tests.newsblaster.notify.servers import PASSWORD

HOSTILE = "<b>Bold</b> & @everyone [click](http://evil.test)\r\nBcc: x@evil.test"


def run(room):
    with notifying(room.config, "run"):
        room.night(days_on=0)
    room.now += timedelta(hours=1)


def poll(room):
    with notifying(room.config, "crawl"):
        pass


def waiting(room):
    return [p for p in get_status(room.config, room.archive, room.now).problems if "waiting" in p]


def test_a_mail_has_html_and_text_in_the_sites_language(room, mailbox, monkeypatch):
    monkeypatch.setenv("MAIL_PASSWORD", PASSWORD)
    room.configure(
        '[site]\nlanguage = "de"\nurl = "https://news.test/daily"\ntitle = "Früh\\nBcc: x@evil.test"\n'
        f'[notify]\nurls = "{mailbox.url("${MAIL_PASSWORD}")}"\n'
    )
    story = room.story(title=HOSTILE, text="The <i>river</i> rose all night.")
    run(room)
    [mail] = mailbox
    assert (mail["Subject"], mail["Bcc"]) == ("Früh Bcc: x@evil.test: Freitag, 1. März 2024", None)
    page, link = (
        html.fromstring(mail.get_body("html").get_content()),
        f"https://news.test/daily/story/{story}.html",
    )
    assert set(page.xpath("//@href")) == {link, "https://news.test/daily/"}
    assert not page.xpath("//b | //i")
    for text in page.text_content(), mail.get_body("plain").get_content():
        assert all(part in text for part in ("<b>Bold</b> & @everyone", "<i>river</i>", link))


def test_each_destination_gets_each_story_once_and_again_when_it_develops(room, webhook, mailbox):
    room.configure(
        f'[notify]\nurls = ["json://{webhook.host}", "{mailbox.url()}"]\ntop_stories = 2\n'
        '[follow]\nwords = ["levee", "Cafe owners"]\n'
    )
    levee = room.story(title="Levee breaks", url="http://gazette.test/levee")
    for title in "Rates rise", "Team wins", "Café owners protest":
        room.story(title=title)
    webhook.status = 503
    run(room)
    assert waiting(room) == [
        "A digest or an alert is waiting for notify.urls[1] (json://). "
        "Sending failed: the service answered 503 Service Unavailable."
    ]

    webhook.status = 200
    poll(room)
    run(room)
    [digest] = [body["message"] for body in webhook.take()]
    assert (len(mailbox), waiting(room)) == (1, [])
    assert (digest.count("Levee breaks"), digest.count("Team wins")) == (1, 0)
    assert "http://gazette.test/levee" in digest
    assert "Cafe owners:\n\n• Café owners protest (Gazette)" in digest

    room.tell(room.report(levee, "Levee is mended", text="Engineers closed the gap."))
    run(room)
    [digest] = [body["message"] for body in webhook.take()]
    assert "• Levee is mended (Gazette)\nEngineers closed the gap." in digest
    assert digest.count("•") == 1

    room.now += timedelta(days=1)
    run(room)
    assert (len(mailbox), webhook.take()) == (2, [])


def test_a_newer_edition_supersedes_an_unsent_digest_once_it_is_published(room, webhook):
    room.configure(f'[notify]\nurls = "json://{webhook.host}"')
    room.story(title="Old news")
    webhook.status = 500
    run(room)
    webhook.status, room.now = 200, room.now + timedelta(days=3)
    room.story(title="Fresh news")
    room.compose()
    poll(room)
    assert webhook.take() == []
    run(room)
    [digest] = webhook.take()
    assert ("Fresh news" in digest["message"], "Old news" in digest["message"]) == (True, False)


def test_a_damaged_record_costs_one_repeat(room, webhook):
    room.configure(f'[notify]\nurls = "json://{webhook.host}"')
    room.story()
    run(room)
    (room.config.data / "notifications.json").write_bytes(b"\xff{")
    run(room)
    run(room)
    assert len(webhook.take()) == 2
