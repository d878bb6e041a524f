"""The desk's changes to the config."""

import io
import socket
from urllib.parse import urljoin

from lxml import html

from newsblaster.config import load_config
from newsblaster.server.desk import source_trials
from newsblaster.server.desk.sources import source_id
from newsblaster.store import exports
from tests.loopback import Reply
from tests.newsblaster.publisher import Publisher


def post(editor, action, status=200, **fields):
    """Returns the page that a form leads to, once it has stopped reloading itself."""
    reply = editor.post(f"/desk/{action}", data=fields)
    while reply.location or "Refresh" in reply.headers:
        reply = editor.get(urljoin(reply.request.url, reply.location))
    assert reply.status_code == status
    assert "hunter2" not in reply.text + reply.request.url
    return html.fromstring(reply.text)


def notice(page):
    return " ".join(" ".join(found.text_content() for found in page.find_class("notice")).split())


def test_a_source_is_tried_added_paused_and_removed_and_each_step_may_repeat(editor, config):
    before = config.path.read_text()
    with Publisher() as site:
        site.report("cup")
        feed = site.routes["/feed"].body.replace("</item>", "<pubDate>2 Jan 2020 10:00 GMT</pubDate></item>")
        site.routes["/feed"] = Reply(feed, "application/xml")
        url = site.url("/feed").replace("//", "//me:hunter2@")
        trial = post(editor, "try-source", address=url)
        assert not site.requested("/cup")
    assert "Rovers win the cup" in trial.find_class("findings")[0].text_content()
    assert "gone stale" in notice(trial)
    assert trial.xpath("//main//time/@datetime") == ["2020-01-02T10:00:00+00:00"]
    assert config.path.read_text() == before

    for _ in range(2):
        page = post(editor, "add-source", trial=trial.xpath("//*[@name='trial']/@value"), name='<b>"Post"')
    [added] = load_config(config.path).sources[len(config.sources) :]
    assert (added.name, added.url) == ('<b>"Post"', url)
    assert '<b>"Post"” is among your sources' in notice(page)
    assert "Failed in 0 of 0 crawls" in page.xpath("//tbody/tr[last()]//@aria-label")
    for _ in range(2):
        page = post(editor, "pause-source", source=source_id(added))
    assert page.find_class("state")[-1].text == "Paused"
    assert "hunter2" not in editor.get("/desk/sources.opml").text
    for _ in range(2):
        assert "is removed" in notice(post(editor, "remove-source", source=source_id(added)))
    assert config.path.read_text().strip() == before.strip()
    assert "no longer in the config" in notice(post(editor, "resume-source", 422, source=source_id(added)))


def test_a_trial_keeps_the_address_guard_and_ends_in_time(editor, monkeypatch):
    with Publisher() as site, Publisher("127.0.0.2") as private:
        private.report("cup")
        site.routes["/"] = Reply(
            f'<link rel="alternate" type="application/rss+xml" href="{private.url("/feed")}">'
        )
        assert "brings no news" in notice(post(editor, "try-source", address=site.url()))
        assert not private.requested("/feed")
    monkeypatch.setattr(source_trials, "TRIAL_SECONDS", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        page = post(editor, "try-source", address=f"http://127.0.0.1:{silent.getsockname()[1]}/")
    assert "stopped after 0.2 seconds" in notice(page)
    assert "not a web address" in notice(post(editor, "try-source", 422, address="ftp://me:hunter2@a.test"))


def test_an_import_and_what_keeps_the_config_from_changing(editor, client, config):
    def upload(status):
        url = "https://me:hunter2@a.test/feed"
        opml = f'<outline text="{url}" xmlUrl="{url}"/><outline xmlUrl="ftp://me:hunter2@b.test/"/>'
        return notice(post(editor, "import-sources", status, file=(io.BytesIO(opml.encode()), "mine.opml")))

    valid = config.path.read_text()
    assert (
        client.post("/desk/remove-source", data={"source": source_id(config.sources[0])}).status_code == 403
    )
    config.path.write_text(f"{valid}\n[oops")
    assert "not valid TOML" in upload(422)
    assert "The config has a fault" in editor.get("/desk/runs").text
    config.path.write_text(valid)
    config.path.chmod(0o444)
    assert "is read-only" in upload(422)
    assert config.path.read_text() == valid
    config.path.chmod(0o644)
    assert "1 added, 0 here already" in upload(200)
    assert '0 added, 1 here already. Left out: "b.test/" is not' in upload(200)


def test_a_category_catches_what_its_preview_showed_and_a_new_name_reaches_the_site(editor, backend, archive):
    config, vectors = backend.config, archive.value("SELECT count(*) FROM vectors")
    before = config.path.read_text()
    form = {
        "task": "section",
        "name": "Space",
        "description": "Spaceflight, rockets, astronauts and astronomy.",
    }
    shown = post(editor, "preview-category", **form).xpath("//*[@class='findings']//@href")
    assert shown
    assert (config.path.read_text(), archive.value("SELECT count(*) FROM vectors")) == (before, vectors)

    assert editor.post("/desk/add-category", data=form).status_code == 303
    renamed = config.sources[0]
    post(editor, "rename-source", source=source_id(renamed), name="The Courier")
    assert backend.reclassifier.request().wait(120)
    assert backend.republisher.request().wait(120)
    assert not backend.reclassifier.failure
    caught = {story["id"] for story in exports.export_stories(archive) if story["section"] == "space"}
    assert {f"../story/{story}.html" for story in caught} == set(shown)
    assert "Space" in html.parse(config.output / "index.html").xpath("//nav//a/text()")
    assert not [page.name for page in config.output.rglob("*.html") if renamed.name in page.read_text()]
