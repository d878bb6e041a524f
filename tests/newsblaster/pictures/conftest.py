from datetime import UTC, datetime

import pytest

from newsblaster.config import load_config
from newsblaster.stages.annotation import annotate_photos
from newsblaster.stages.work import Account, Work
from newsblaster.store.archive import file_of_thumbnail
from newsblaster.store.vectors import StoredVectors
from pipeline.encoders import Encoders
from pipeline.progress import silent


@pytest.fixture
def photo_of(archive):
    """The demo's photo whose caption has these words."""
    query = "SELECT photo FROM images WHERE instr(caption, ?) AND photo NOTNULL"
    return lambda words: archive.value(query, words)


@pytest.fixture
def configure(config):
    def with_more(text):
        config.path.write_text(f"{original}\n{text}")
        return load_config(config.path)

    original = config.path.read_text()
    return with_more


@pytest.fixture
def encoded(monkeypatch):
    """The pictures that go through the image model."""
    paths, compute = [], Encoders._compute

    def counting(self, kind, items):
        paths.extend(items if kind == "photo" else ())
        return compute(self, kind, items)

    monkeypatch.setattr(Encoders, "_compute", counting)
    return paths


@pytest.fixture
def annotate(config, archive, encoders):
    """Runs the stage, with the models that the tests share, and gives its work."""

    def run(config=config, progress=silent):
        work = Work(config, archive, datetime.now(UTC), progress, Account())
        work.encoders = Encoders(cache=StoredVectors(archive), photo_key=file_of_thumbnail)
        work.encoders._towers = encoders._towers
        annotate_photos(work)
        return work

    return run
