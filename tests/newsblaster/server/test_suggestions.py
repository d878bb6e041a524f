from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode
from urllib.request import urlopen

import pytest

from newsblaster.config import load_config
from newsblaster.server import suggestions
from newsblaster.server.app import create_app
from newsblaster.store import exports, labels

FORM = {"item": "1", "task": "section", "label": "sports", "page": "story/1.html"}


@pytest.fixture
def client(config):
    return create_app(config).test_client()


def test_a_suggestion_is_stored_and_the_reader_sent_back(client, archive):
    reply = client.post("/suggest", data=FORM, headers={"Origin": "http://localhost"})
    assert (reply.status_code, reply.location) == (303, "story/1.html#suggested")
    assert [(label.item, label.status) for label in labels.listed(archive)] == [("1", "pending")]


@pytest.mark.parametrize(
    "page", ["//elsewhere.example/a.html", "https://elsewhere.example", "a.html\r\nX: y"]
)
def test_the_way_back_never_leaves_the_site(client, page):
    assert client.post("/suggest", data=FORM | {"page": page}).location == "index.html#suggested"


@pytest.mark.parametrize(
    ("fields", "headers", "status"),
    [
        ({}, {"Origin": "http://elsewhere.example"}, 403),
        ({}, {"Origin": "null"}, 403),
        ({}, {"Host": "elsewhere.example"}, 400),
        ({"item": "99999"}, {}, 422),
        ({"label": "<script>"}, {}, 422),
        ({"task": ""}, {}, 422),
    ],
)
def test_a_wrong_suggestion_is_refused(client, archive, fields, headers, status):
    reply = client.post("/suggest", data=FORM | fields, headers=headers)
    assert reply.status_code == status
    assert "<script>" not in reply.text
    assert not list(labels.listed(archive))


def test_a_flood_is_refused(config, monkeypatch):
    monkeypatch.setattr(suggestions, "BURST", 2)
    monkeypatch.setattr(suggestions, "PER_SECOND", 0)
    client = create_app(config).test_client()
    assert [client.post("/suggest", data=FORM).status_code for _ in range(3)] == [303, 303, 429]


def test_a_site_hosted_elsewhere_may_post(config):
    settings = '[site]\nurl = "https://pages.example/news"\nfeedback_url = "https://box.example"'
    config.path.write_text(config.path.read_text().replace("[site]", settings))
    client = create_app(load_config(config.path)).test_client()
    reply = client.post(
        "/suggest", data=FORM, headers={"Origin": "https://pages.example", "Host": "box.example"}
    )
    assert reply.location == "https://pages.example/news/story/1.html#suggested"
    assert reply.access_control_allow_origin == "https://pages.example"


@pytest.mark.parametrize("path", ["/../config.toml", "/%2e%2e/data/archive.sqlite3", "/.hidden", "/a%00b"])
def test_only_the_site_is_served(client, config, path):
    (config.output / ".hidden").touch()
    assert client.get(path).status_code == 404


def test_suggestions_from_many_readers_survive_a_kill(demo, archive):
    photos = [photo["id"] for photo in exports.photos(archive)][:20]

    def suggest(number):
        form = {"item": photos[number % 20], "task": "event", "label": "crime"}
        with urlopen(f"{server.url}/suggest", urlencode(form).encode()) as reply:
            return reply.status

    with demo.serving() as server, ThreadPoolExecutor(20) as readers:
        assert set(readers.map(suggest, range(200))) == {200}
        server.process.kill()
    assert [label.votes for label in labels.listed(archive)] == [10] * 20
