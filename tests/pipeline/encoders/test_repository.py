import pytest
from huggingface_hub import constants

from pipeline.defaults import IMAGE_MODEL, REVISIONS
from pipeline.encoders.repository import ModelRepository
from pipeline.encoders.settings import read_tokenizer_config, read_vision_tower_config

OLD, NEW = "a" * 40, "b" * 40


@pytest.fixture
def publish(tmp_path, monkeypatch):
    """Adds a commit to an offline hub cache, and makes it the latest."""
    monkeypatch.setenv("NEWSBLASTER_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)

    def add_commit(model, commit):
        folder = tmp_path / f"models--{model.replace('/', '--')}"
        for name in f"snapshots/{commit}/config.json", f"snapshots/{commit}/tokenizer.json", "refs/main":
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(commit if name == "refs/main" else '{"model_type": "siglip"}')

    return add_commit


def test_a_default_model_is_read_from_its_pinned_commit_with_no_further_files(publish):
    publish(IMAGE_MODEL, REVISIONS[IMAGE_MODEL])
    publish(IMAGE_MODEL, NEW)
    model = ModelRepository(IMAGE_MODEL)
    assert model.file("tokenizer.json").parent.name == REVISIONS[IMAGE_MODEL]
    assert read_vision_tower_config(model)["image_size"] == 224
    assert read_tokenizer_config(model)["do_lower_case"]
    assert model.stamp == "google--siglip-base-patch16-224-1"


def test_a_named_model_stays_at_the_commit_that_was_first_used(publish):
    publish("some/model", OLD)
    ModelRepository("some/model").config()
    publish("some/model", NEW)
    assert ModelRepository("some/model").file("tokenizer.json").parent.name == OLD
