from datetime import UTC, datetime

import pytest

from newsblaster.config import load_config
from newsblaster.stages.annotate import annotate_photos
from newsblaster.stages.context import RunContext, RunStats
from newsblaster.store.archive import thumbnail_key
from newsblaster.store.vectors import StoredVectorCache
from pipeline.encoders import Encoders
from pipeline.progress import silent


@pytest.fixture
def photo_of(archive):
    """Finds the demo's photo whose caption has some words."""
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
    """The paths of the images that go through the image model."""
    paths, compute = [], Encoders.run_model

    def counting(self, kind, items):
        paths.extend(items if kind == "photo" else ())
        return compute(self, kind, items)

    monkeypatch.setattr(Encoders, "run_model", counting)
    return paths


@pytest.fixture
def annotate(config, archive, encoders):
    """Runs the stage, with the models that the tests share, and returns its context."""

    def run(config=config, progress=silent):
        context = RunContext(config, archive, datetime.now(UTC), progress, RunStats())
        context.encoders = Encoders(cache=StoredVectorCache(archive), photo_key=thumbnail_key)
        context.encoders._loaded_models = encoders._loaded_models
        annotate_photos(context)
        return context

    return run
