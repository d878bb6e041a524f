import gzip
import json
import re
import shutil
from types import SimpleNamespace
from urllib.parse import urljoin

import lxml.html
import pytest

from newsblaster.server import archived
from newsblaster.server.app import create_app
from newsblaster.server.backend import Backend
from newsblaster.site import paths
from newsblaster.store import articles, deletion, names, stories, text_index
from tests.newsblaster.site.newsroom import open_newsroom
from tests.newsblaster.site.reader import contents, faults, text

FIRST_EDITION = paths.edition("2024-03-01")
SITE_PATH = re.compile(rb"\b(?:story|photo|pictures|editions)/[\w/-]+\.(?:html|webp)")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A site of two days, whose window has moved twice. Old and new stories are tied in every way."""
    with open_newsroom(tmp_path_factory.mktemp("days")) as room:
        room.configure("[site]\ndays = 2\n")
        old_photo, reused, restricted = room.photo(), room.photo(), room.photo()
        old = room.report(title="Zeppelin lands", outlet="Gone", shows=[old_photo, reused])
        room.tell(room.report(old, "Zeppelin lands", shows=[old_photo]))
        revived, merged = room.story(shows=[room.photo()]), room.story()
        room.story(shows=[restricted], large_preview=False, outlet="Past")
        room.night()
        stories.merge(room.archive, merged, revived)
        room.tell(room.report(revived))
        room.night(days_on=3)
        stories.set_predecessor(room.archive, later := room.report(shows=[reused]), old)
        room.tell(later)
        room.night()
        room.tell(room.report(revived, "Back again"))
        room.night()
        room.story(shows=[room.photo()])
        room.night()
        text_index.update(room.archive)
        yield SimpleNamespace(**locals())


@pytest.fixture
def client(site):
    return create_app(Backend(site.room.config, print)).test_client()


def test_only_the_latest_days_are_published_and_no_file_names_another(site):
    output = site.room.output
    assert sorted(folder.name for folder in output.glob("editions/*/")) == ["2024-03-06", "2024-03-07"]
    assert not any((output / path).exists() for path in (paths.story(site.old), paths.photo(site.old_photo)))
    assert all((output / path).exists() for path in (paths.story(site.merged), paths.photo(site.reused)))
    assert not faults(output)
    files = [gzip.decompress(data) if ".pf_" in path else data for path, data in contents(output).items()]
    named = {path.decode() for data in files for path in SITE_PATH.findall(data)}
    assert not {path for path in named if not (output / path).exists()}
    assert not any(b"zeppelin\xc7\x82" in data for data in files)
    [story] = [
        s
        for s in json.loads((output / "editions/2024-03-06/edition.json").read_text())["stories"]
        if s["id"] == site.revived
    ]
    assert story["status"] == "developed"


def test_the_server_answers_old_addresses_with_links_that_work(site, client):
    waiting = [f"/{paths.story(site.old)}", f"/{paths.photo(site.old_photo)}", f"/{FIRST_EDITION}"]
    seen = set(waiting)
    while waiting:
        with client.get(address := waiting.pop()) as response:
            assert response.status_code == 200, address
            if response.mimetype == "text/html" and not (site.room.output / address[1:]).exists():
                links = lxml.html.fromstring(response.data).xpath("//@href | //@src | //@data-large")
                found = {urljoin(address, link).partition("#")[0] for link in links if "://" not in link}
                waiting += found - seen
                seen |= found
    assert {f"/{paths.picture(site.old_photo, 'large')}", f"/{FIRST_EDITION}edition.json"} <= seen
    assert f"/{paths.story(site.later)}" in seen
    [result] = client.get("/find?look-in=stories&q=zeppelin").json["results"]
    assert result["page"] == paths.story(site.old)
    absent = "story/99.html", f"story/{'9' * 30}.html", "editions/2024-03-03/", f"{FIRST_EDITION}other.html"
    for path in (*absent, paths.picture(site.restricted, "large")):
        assert client.get(f"/{path}").status_code == 404, path


def test_a_grid_or_a_name_that_has_left_the_site_leads_to_what_the_archive_has(site, client):
    person, place = names.make("person", "Éva Stone"), names.make("place", "Lyon, France")
    names.save(site.room.archive, site.old_photo, [person, place])
    older = f"2024-03-01-010000-{site.old_photo}"
    for path, stand_in in {
        paths.name("person", person.key): "search.html?q=%C3%89va+Stone",
        paths.grid(paths.name_listing("person", person.key)): "search.html?q=%C3%89va+Stone",
        paths.name("place", place.key): "search.html?q=Lyon",
        paths.grid(paths.keyword("air ship"), f"0900-{older}"): "search.html?q=air+ship",
        "photos/by-outlet/past/": "search.html?by-outlet=past",
        "photos/by-month/2024-02/": "search.html?from-date=2024-02-01&to-date=2024-02-29",
        paths.grid("event/disaster", older): paths.grid("event/disaster"),
        paths.grid(cut=older): paths.grid(),
    }.items():
        response = client.get(f"/{path}")
        assert (response.status_code, urljoin(f"/{path}", response.location)) == (302, f"/{stand_in}")
        assert client.head(f"/{stand_in}", buffered=True).status_code == 200
    for path in "person/nobody.html", "photos/by-outlet/none/", "photos/by-month/2024-13/", "photos/x.html":
        assert client.get(f"/{path}").status_code == 404, path


def test_old_pages_have_a_rate_limit_and_the_sites_own_have_none(site, monkeypatch):
    monkeypatch.setattr(archived, "PAGE_BURST", 1)
    monkeypatch.setattr(archived, "PAGES_PER_SECOND", 0)
    client = create_app(Backend(site.room.config, print)).test_client()
    statuses = [
        client.head(f"/{paths.story(story)}", buffered=True).status_code
        for story in (site.old, site.old, site.later)
    ]
    assert statuses == [200, 429, 200]


def test_moving_the_window_gives_the_site_that_publishing_everything_would(site):
    def pages():
        return {
            p: data
            for p, data in contents(site.room.output).items()
            if not p.startswith(("search/", paths.STAMP))
        }

    step_by_step = pages()
    shutil.rmtree(site.room.output)
    site.room.publish()
    assert pages() == step_by_step


def test_what_is_removed_leaves_an_old_edition_at_once_and_more_days_bring_the_rest_back(site, client):
    room = site.room
    assert "Zeppelin" in client.get(f"/{FIRST_EDITION}").text
    deletion.delete_articles(
        room.archive, [a.id for a in articles.get_by_story(room.archive, site.old)], deletion.REMOVED
    )
    assert "Zeppelin" not in client.get(f"/{FIRST_EDITION}").text
    assert client.get(f"/{paths.picture(site.old_photo, 'small')}").status_code == 404
    room.configure("")
    room.publish()
    assert "Levee breaks" in text(room.output, FIRST_EDITION + paths.FRONT)
    assert not faults(room.output)


def test_a_search_by_description_finds_no_photo_that_only_a_poll_has_seen(tmp_path):
    with open_newsroom(tmp_path) as room:
        room.configure('[site]\ndays = 2\n[models]\nimage = "none"\n')
        room.story(shows=[published := room.photo()])
        room.night()
        room.report(shows=[room.photo()])
        found = create_app(Backend(room.config, print)).test_client().get("/find?q=levee").json
    assert found["closest"] == [paths.photo(published)]
