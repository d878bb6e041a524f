import json
import os
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image
from skimage import data

from pipeline.defaults import IMAGE_MODEL, TEXT_MODEL
from pipeline.encoders import Encoders, FolderCache, architectures
from pipeline.encoders.graph import Checkpoint, Graph
from pipeline.encoders.repository import Repository
from pipeline.encoders.runtime import open_session
from pipeline.errors import ModelUnavailableError, UnusableInputError


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    folder = tmp_path_factory.mktemp("photos")
    for name in "cat", "rocket", "coffee":
        Image.fromarray(getattr(data, name)()).save(folder / f"{name}.png")
    return sorted(folder.iterdir())


@pytest.fixture
def model_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("NEWSBLASTER_CACHE", str(tmp_path / "cache"))
    folder = tmp_path / "model"
    folder.mkdir()
    for name in "config.json", "tokenizer.json", "model.safetensors":
        (folder / name).symlink_to(Repository(TEXT_MODEL).file(name))
    return folder


def test_paraphrases_lie_closer_than_strangers(encoders):
    storm, tempest, rates = encoders.texts(
        ["A storm floods the coast", "Seaside towns under water after a hurricane", "The bank raises rates"]
    )
    assert storm @ tempest > storm @ rates + 0.3


def test_each_photo_matches_its_description(encoders, photos):
    prompts = encoders.prompts(["a cat", "a cup of coffee", "a rocket on its launch pad"])
    assert list((encoders.photos(photos) @ prompts.T).argmax(axis=1)) == [0, 1, 2]


def test_a_vector_does_not_depend_on_its_batch():
    alone = Encoders().texts(["Ferry service resumes"])
    in_company = Encoders().texts(["", "Ferry service resumes", "word " * 5000])
    assert np.array_equal(alone[0], in_company[1])


def test_int8_photos_agree_with_floats(encoders, photos, monkeypatch):
    def exact(graph, x, weight, bias):
        return graph.apply("Add", graph.apply("MatMul", x, weight.T), bias)

    quantized = encoders.photos(photos)
    monkeypatch.setattr(Graph, "linear", exact)
    model = Repository(IMAGE_MODEL)
    session = open_session(
        architectures.siglip_vision(Checkpoint(model.file("model.safetensors")), model.config())
    )
    for path, vector in zip(photos, quantized, strict=True):
        reference = session.run(None, {"input": np.asarray(Image.open(path).resize((224, 224)))})[0].ravel()
        assert vector @ reference / np.linalg.norm(reference) > 0.98


def test_a_cached_vector_needs_no_model(model_folder, tmp_path):
    first = Encoders(model_folder, cache=FolderCache(tmp_path)).texts(["Polls open"])
    (model_folder / "tokenizer.json").unlink()
    assert np.array_equal(Encoders(model_folder, cache=FolderCache(tmp_path)).texts(["Polls open"]), first)


@pytest.mark.parametrize("damage", [b"", b"not what was written"])
def test_a_damaged_cache_is_rebuilt(model_folder, tmp_path, damage):
    first = Encoders(model_folder).shipped.texts(["Polls open"])
    files = [*(tmp_path / "cache").rglob("*.onnx"), *(tmp_path / "cache").rglob("*.zip")]
    for file in files:
        file.write_bytes(damage)
    assert len(files) == 2
    assert np.array_equal(Encoders(model_folder).shipped.texts(["Polls open"]), first)


def test_a_model_of_another_kind_is_named(model_folder):
    (model_folder / "config.json").unlink()
    (model_folder / "config.json").write_text(json.dumps({"model_type": "t5"}))
    with pytest.raises(ModelUnavailableError, match="of type 't5'; 'bert' is needed"):
        Encoders(model_folder).texts(["Polls open"])


def test_a_file_that_is_no_picture_is_named(encoders, tmp_path):
    (tmp_path / "page.jpg").write_text("<h1>Moved</h1>")
    with pytest.raises(UnusableInputError, match=r"page\.jpg is not a picture"):
        encoders.photos([tmp_path / "page.jpg"])


def test_the_runtime_keeps_no_record_for_its_maker(tmp_path):
    """With telemetry on, it leaves a device id and a queue of events in the user's folders."""
    environment = {
        name: value for name, value in os.environ.items() if "TELEMETRY" not in name and name != "CI"
    }
    environment |= {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path)}
    probe = "from pipeline.encoders import graph; graph._largest_safe_weight()"
    subprocess.run([sys.executable, "-c", probe], env=environment, check=True)
    assert list(tmp_path.iterdir()) == []
