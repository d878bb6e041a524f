import stat
from datetime import timedelta

import pytest

from newsblaster.config import load_config
from newsblaster.server import cookies
from newsblaster.server.app import create_app
from newsblaster.server.backend import Backend
from newsblaster.server.keys import EditorKey

FORM = {"item": "1", "task": "section", "label": "sports"}


def sign_in(backend, **headers):
    reply = create_app(backend).test_client().get(f"/sign-in?key={backend.key.secret()}", headers=headers)
    return reply.headers["Set-Cookie"]


def host_publicly(config):
    settings = '[site]\nurl = "https://pages.example"\nfeedback_url = "https://box.example/news"'
    config.path.write_text(config.path.read_text().replace("[site]", settings))


def test_the_secret_is_private_and_survives_a_restart(tmp_path):
    key = EditorKey(tmp_path)
    secret = key.secret()
    assert stat.S_IMODE(key.path.stat().st_mode) == 0o600
    key.path.chmod(0o644)
    assert EditorKey(tmp_path).secret() == secret
    assert stat.S_IMODE(key.path.stat().st_mode) == 0o600
    key.path.write_text("")
    assert len(key.secret()) == len(secret)


def test_every_route_of_the_desk_needs_a_sign_in(client):
    rules = [rule for rule in client.application.url_map.iter_rules() if rule.endpoint.startswith("desk.")]
    assert len(rules) > 10
    for rule in rules:
        _, path = rule.build({"verb": "pause", "name": "desk.js", "photo": "p1", "size": "small"}, False)
        for method in rule.methods & {"GET", "POST"}:
            assert client.open(path, method=method).status_code == 403, path


def test_a_wrong_link_signs_nobody_in(client):
    for key in "", "é", "0" * 32:
        reply = client.get("/sign-in", query_string={"key": key})
        assert (reply.status_code, reply.headers.get("Set-Cookie")) == (403, None)


def test_a_sign_in_ends_when_it_is_old_or_the_key_is_deleted(editor, backend, monkeypatch):
    assert editor.get("/desk/").status_code == 200
    with monkeypatch.context() as later:
        later.setattr(cookies.EDITOR, "lifetime", timedelta(seconds=-1))
        assert editor.get("/desk/").status_code == 403
    backend.key.path.unlink()
    assert editor.get("/desk/").status_code == 403


@pytest.mark.parametrize("form", [{}, {"revoke": ""}])
def test_signing_out(editor, client, backend, form):
    link = f"/sign-in?key={backend.key.secret()}"
    client.get(link)
    editor.post("/sign-out", data=form)
    assert editor.get("/desk/").status_code == 403
    assert (client.get("/desk/").status_code, client.get(link).status_code) == (
        (403, 403) if form else (200, 303)
    )


def test_the_cookie_is_this_sites_own_and_hides_the_secret(backend, config, tmp_path):
    (other := tmp_path / "config.toml").write_text(config.path.read_text())
    cookie, neighbours = sign_in(backend), sign_in(Backend(load_config(other), print))
    assert cookie.partition("=")[0] != neighbours.partition("=")[0]
    assert backend.key.secret() not in cookie
    assert {"HttpOnly", "SameSite=Lax"} <= set(cookie.split("; "))


def test_the_cookie_is_secure_behind_an_https_proxy(backend, config):
    host_publicly(config)
    assert "Secure" not in sign_in(backend)
    assert "Secure" in sign_in(backend, Host="box.example")
    assert "Secure" in sign_in(backend, **{"X-Forwarded-Proto": "https"})


def test_only_the_servers_own_pages_speak_for_the_editor(config, request):
    host_publicly(config)
    editor = request.getfixturevalue("editor")

    def post(path, origin):
        return editor.post(path, data=FORM, headers={"Origin": origin, "Accept": "application/json"})

    assert post("/suggest", "http://localhost:9999").status_code == 403
    assert post("/desk/label", "https://pages.example").status_code == 403
    assert post("/suggest", "https://pages.example").json == {"status": "pending"}
    assert post("/suggest", "https://box.example").json["status"] == "accepted"
