import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit
from urllib.request import Request, urlopen

import pytest
from filelock import FileLock

from newsblaster import labelling
from newsblaster.labelling import ProposedLabel
from newsblaster.server import suggestions
from newsblaster.server.app import create_app
from newsblaster.server.guards import MAX_FORM_BYTES, MAX_UPLOAD_BYTES
from newsblaster.store import exports, labels
from tests.commands import COMMAND

FORM = {"item": "1", "task": "section", "label": "sports", "page": "story/1.html"}


def test_a_suggestion_is_stored_and_the_reader_sent_back(client, archive):
    reply = client.post("/suggest", data=FORM, headers={"Origin": "http://localhost"})
    assert (reply.status_code, reply.location) == (303, "story/1.html#suggested")
    assert [(label.item, label.status) for label in labels.get_all(archive)] == [("1", "pending")]


def test_each_reader_behind_a_proxy_has_one_vote_and_no_address_is_stored(client, archive):
    for address in ["192.0.2.1", "192.0.2.2"] * 3:
        client.post("/suggest", data=FORM, headers={"X-Forwarded-For": address})
    client.post("/suggest", data=FORM | {"item": "2"}, headers={"X-Forwarded-For": "192.0.2.1"})
    assert [label.votes for label in labels.get_all(archive)] == [2, 1]
    voters = set(archive.column("SELECT voter FROM votes"))
    assert len(voters) == 3
    assert "192.0.2" not in "".join(voters)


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
        ({"page": "x" * 20_000}, {}, 413),
    ],
)
def test_a_wrong_suggestion_is_refused(client, archive, fields, headers, status):
    reply = client.post("/suggest", data=FORM | fields, headers=headers)
    assert reply.status_code == status
    assert "<script>" not in reply.text
    assert not list(labels.get_all(archive))


def test_a_flood_is_refused_but_does_not_stop_the_editor(backend, monkeypatch):
    monkeypatch.setattr(suggestions, "BURST", 2)
    monkeypatch.setattr(suggestions, "PER_SECOND", 0)
    client = create_app(backend).test_client()
    replies = [client.post("/suggest", data=FORM) for _ in range(3)]
    assert [reply.status_code for reply in replies] == [303, 303, 429]
    assert replies[-1].headers["Retry-After"] == "60"
    client.get(f"/sign-in?key={backend.key.secret()}")
    assert client.post("/suggest", data=FORM, headers={"Accept": "application/json"}).json == {
        "status": "accepted",
        "dropped_tasks": [],
    }


def test_the_editors_label_is_shown_at_once(editor, backend):
    assert "Set by the editor" not in editor.get("/story/1.html").text
    assert editor.post("/suggest", data=FORM).location == "story/1.html#accepted"
    backend.republisher.request().wait()
    assert "Set by the editor" in editor.get("/story/1.html").text


def test_the_server_follows_the_config_as_long_as_it_is_right(client, config, log):
    form = FORM | {"label": "travel"}
    with config.path.open("a") as file:
        file.write('[tasks.section.categories]\ntravel = "Journeys."\n')
    assert client.post("/suggest", data=form).status_code == 303
    config.path.write_text("[broken")
    assert client.post("/suggest", data=form).status_code == 303
    assert "keeps its earlier config" in log[0]


def test_a_site_hosted_elsewhere_may_post(config, backend):
    settings = '[site]\nurl = "https://pages.example/news"\nfeedback_url = "https://box.example"'
    config.path.write_text(config.path.read_text().replace("[site]", settings))
    client = create_app(backend).test_client()
    reply = client.post(
        "/suggest", data=FORM, headers={"Origin": "https://pages.example", "Host": "box.example"}
    )
    assert reply.location == "https://pages.example/news/story/1.html#suggested"
    assert reply.access_control_allow_origin == "https://pages.example"


@pytest.mark.parametrize("path", ["/../config.toml", "/%2e%2e/data/archive.sqlite3", "/.hidden", "/a%00b"])
def test_only_the_site_is_served(client, config, path):
    (config.output / ".hidden").touch()
    assert client.get(path).status_code == 404


def test_only_an_upload_may_be_large_and_a_refusal_does_not_wait_for_the_body(demo):
    def status(path, length, body=None):
        form = {"Content-Type": "application/x-www-form-urlencoded"}
        with closing(HTTPConnection(urlsplit(server.url).netloc, timeout=30)) as connection:
            connection.request("POST", path, body, {"Content-Length": str(length), **form})
            return connection.getresponse().status

    with demo.serving() as server:
        assert status("/suggest", MAX_FORM_BYTES + 1) == 413
        assert status("/suggest", MAX_UPLOAD_BYTES, bytes(MAX_UPLOAD_BYTES)) == 413  # and is not reset
        assert status("/desk/labels", MAX_UPLOAD_BYTES + 1) == 403
        assert status("/desk/labels", 2 * MAX_FORM_BYTES, bytes(2 * MAX_FORM_BYTES)) == 403


def test_suggestions_from_many_readers_during_a_run_survive_a_kill(demo, config, archive):
    photos = [photo["id"] for photo in exports.export_photos(archive)][:20]
    labelling.add_editor_labels(
        archive, config.tasks, [ProposedLabel("1", "section", "us")]
    )  # for the run to learn

    def suggest(number):
        form = {"item": photos[number % 20], "task": "event", "label": "crime", "voter": number}
        request = Request(f"{server.url}/suggest", urlencode(form).encode(), {"Accept": "application/json"})
        with urlopen(request) as reply:
            return reply.status

    with (
        FileLock(config.data / "publish.lock"),  # the run cannot end before the readers have
        demo.serving() as server,
        subprocess.Popen([*COMMAND, "build"], cwd=demo.folder, stderr=subprocess.PIPE, text=True) as run,
        ThreadPoolExecutor(20) as readers,
    ):
        try:
            assert any("Training" in line for line in run.stderr)
            assert set(readers.map(suggest, range(200))) == {200}
            assert run.poll() is None
        finally:
            server.process.kill()
            run.kill()
    assert [label.votes for label in labels.get_all(archive, "pending")] == [10] * 20
