from urllib.parse import urljoin

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from newsblaster.config import load_config
from newsblaster.errors import InputError
from newsblaster.server import listening, password
from newsblaster.server.app import create_app
from newsblaster.server.backend import Backend

PASSWORD = "café au lait"
NEWS = '<html lang="en" data-root=""><id>urn:uuid:1</id>Private news'  # with the marks of a page and a feed
SOURCE = '[[sources]]\nname = "Unread"\nurl = "http://127.0.0.1:1/"\n'


def write_config(folder, password):
    (path := folder / "config.toml").write_text(f'[server]\npassword = "{password}"\n{SOURCE}', "utf-8")
    return load_config(path)


@pytest.fixture
def config(tmp_path):
    """A site of a few files, since the password does not depend on what they hold."""
    for name in "index.html", "feed.xml", "story/1.html", "assets/site.css":
        (file := tmp_path / "output" / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(NEWS)
    return write_config(tmp_path, PASSWORD)


def sign_in(client, typed=PASSWORD):
    return client.post("/password", data={"password": typed})


def test_every_route_needs_the_password_but_the_few_without_news(client):
    answered = set()
    for rule in client.application.url_map.iter_rules():
        path = rule.rule.replace("<path:path>", "story/1.html")
        for method in rule.methods & {"GET", "POST"}:
            if client.open(path.replace("<name>", "site.css"), method=method).status_code != 401:
                answered.add(path.split("/")[1])
    assert answered == {"service-worker.js", "health", "sign-in", "password", "assets"}


@pytest.mark.parametrize(
    "path", ["/assets/../index.html", "/assets/%2e%2e%2findex.html", "/health/../feed.xml"]
)
def test_an_open_path_leads_to_no_other(client, path):
    assert client.get(path).status_code == 401


def test_the_form_admits_a_reader_who_is_no_editor(client):
    assert 'name="next" value="story/1.html?a=b"' in client.get("/story/1.html?a=b").text
    assert "That password is wrong." in sign_in(client, "tea").text
    assert client.get("/").status_code == 401
    cookie = sign_in(client, "cafe\u0301 au lait ").headers["Set-Cookie"]
    assert {"HttpOnly", "SameSite=Lax", f"Max-Age={400 * 86_400}"} <= set(cookie.split("; "))
    page = client.get("/story/1.html")
    assert (page.text, page.cache_control.private) == (NEWS, True)
    name, _, value = cookie.partition(";")[0].partition("=")
    client.set_cookie(name.replace("-reader", ""), value)
    assert client.get("/desk/").status_code == 403


def test_only_a_feed_asks_for_basic(client):
    assert client.get("/feed.xml").www_authenticate.type == "basic"
    assert client.get("/").www_authenticate.type != "basic"
    assert client.get("/feed.xml", auth=("anyone", PASSWORD)).text == NEWS
    for header in "Basic", "Basic ???", "Basic Og==", "Basic /w==", "Bearer x":
        assert client.get("/feed.xml", headers={"Authorization": header}).status_code == 401


def test_wrong_guesses_are_limited_and_lock_out_nobody_who_is_signed_in(backend, monkeypatch):
    monkeypatch.setattr(password, "BURST", 2)
    app = create_app(backend)
    reader, stranger = app.test_client(), app.test_client()
    assert [sign_in(reader).status_code for _ in range(3)] == [303] * 3
    assert sign_in(stranger, "tea").status_code == stranger.get("/", auth=("", "tea")).status_code == 401
    assert sign_in(stranger).status_code == stranger.get("/", auth=("", PASSWORD)).status_code == 429
    assert reader.get("/").status_code == 200


def test_a_new_password_signs_everyone_out(client, editor, tmp_path):
    sign_in(client)
    assert client.get("/").status_code == editor.get("/").status_code == 200
    write_config(tmp_path, "tea")
    assert client.get("/").status_code == editor.get("/").status_code == 401
    assert sign_in(client, "tea").status_code == 303


def test_the_password_can_come_from_the_environment(config, tmp_path, monkeypatch):
    with (
        pytest.raises(InputError, match="NOT_SET"),
        listening(write_config(tmp_path, "${NOT_SET}"), "127.0.0.1", 0, print),
    ):
        pass
    client = create_app(Backend(write_config(tmp_path, ""), print)).test_client()
    assert client.get("/").status_code == 200
    write_config(tmp_path, "${NOT_SET}")
    assert client.get("/").status_code == 503
    write_config(tmp_path, "")
    monkeypatch.setenv("NEWSBLASTER_PASSWORD", PASSWORD)
    assert (client.get("/").status_code, sign_in(client).status_code) == (401, 303)


def test_the_way_back_stays_within_the_site(client):
    def way_back(target):
        location = client.post("/password", data={"password": PASSWORD, "next": target}).location
        return urljoin("https://box.example/news/password", location)

    @settings(max_examples=60, derandomize=True, deadline=None)
    @given(st.lists(st.sampled_from([*"/\\.?#:@\t\né", "..", "%2E", "https:", "a"]), max_size=6).map("".join))
    @example("//elsewhere.example")
    @example("a/%2e%2E/../b")
    def stays(target):
        path = way_back(target).partition("?")[0]
        assert path.startswith("https://box.example/news/")
        assert not any(part in path.lower() for part in ("/..", "/%2e", "\\"))

    stays()
    assert way_back("search.html?q=a+b") == "https://box.example/news/search.html?q=a+b"
