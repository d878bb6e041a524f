import pytest

from newsblaster.server import republishing
from newsblaster.server.app import create_app
from newsblaster.server.backend import Backend
from newsblaster.store import exports


@pytest.fixture
def log():
    return []


@pytest.fixture
def backend(config, log, monkeypatch):
    monkeypatch.setattr(republishing, "PAUSE", 0)
    return Backend(config, log.append)


@pytest.fixture
def client(backend):
    """A reader."""
    return create_app(backend).test_client()


@pytest.fixture
def editor(backend):
    signed_in = create_app(backend).test_client()
    assert signed_in.get("/sign-in", query_string={"key": backend.key.secret()}).status_code == 303
    return signed_in


@pytest.fixture
def photos(archive):
    """Photos that the model has classified as Other."""
    return [row["id"] for row in exports.export_photos(archive) if row["labels"]["event"] == "other"]
