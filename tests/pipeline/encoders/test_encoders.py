import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from skimage import data

from pipeline.defaults import IMAGE_MODEL, TEXT_MODEL
from pipeline.encoders import Encoders, FolderCache
from pipeline.encoders.cache import MemoryCache, encoder_key, image_key, text_key
from pipeline.encoders.repository import ModelRepository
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
        (folder / name).symlink_to(ModelRepository(TEXT_MODEL).file(name))
    return folder


@pytest.mark.parametrize("kind", ["sentence", "prompt", "photo"])
def test_vectors_match_those_of_transformers(encoders, photos, kind):
    """The reference, from make_reference_vectors.py, differs a little since our weights are quantized."""
    reference = np.load(Path(__file__).with_name("reference_vectors.npz"))
    assert [photo.stem for photo in photos] == reference["photos"].tolist()
    encode = {"sentence": encoders.texts, "prompt": encoders.prompts, "photo": encoders.photos}[kind]
    vectors = encode(photos if kind == "photo" else reference["texts"].tolist())
    similarities = (vectors * reference[kind]).sum(axis=1)
    assert similarities.min() > 0.98


def test_paraphrases_are_more_similar_than_unrelated_texts(encoders):
    storm, hurricane, rates = encoders.texts(
        ["A storm floods the coast", "Seaside towns under water after a hurricane", "The bank raises rates"]
    )
    assert storm @ hurricane > storm @ rates + 0.3


def test_each_photo_matches_its_description(encoders, photos):
    prompts = encoders.prompts(["a cat", "a cup of coffee", "a rocket on its launch pad"])
    assert list((encoders.photos(photos) @ prompts.T).argmax(axis=1)) == [0, 1, 2]


def test_a_vector_does_not_depend_on_its_batch():
    alone = Encoders().texts(["Ferry service resumes"])
    in_batch = Encoders().texts(["", "Ferry service resumes", "word " * 5000])
    assert np.array_equal(alone[0], in_batch[1])


def test_cache_keys_keep_the_form_that_archives_store(photos):
    cache = MemoryCache()
    encoders = Encoders(cache=cache)
    encoders.texts(["abc"])
    encoders.photos(photos[:1])
    assert text_key("abc") == image_key(b"abc") == "ba7816bf8f01cfea414140de5dae2223"
    assert encoder_key("model-1", "photo") == "model-1/photo"
    assert cache.get(encoder_key(ModelRepository(TEXT_MODEL).stamp, "sentence"), [text_key("abc")])
    assert cache.get(
        encoder_key(ModelRepository(IMAGE_MODEL).stamp, "photo"), [image_key(photos[0].read_bytes())]
    )


def test_importing_the_cache_loads_no_numpy():
    code = "import sys, pipeline.encoders.cache, pipeline.text; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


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


def test_a_model_of_the_wrong_type_is_named_in_the_error(model_folder):
    (model_folder / "config.json").unlink()
    (model_folder / "config.json").write_text(json.dumps({"model_type": "t5"}))
    with pytest.raises(ModelUnavailableError, match="of type 't5'; 'bert' is needed"):
        Encoders(model_folder).texts(["Polls open"])


def test_a_file_that_is_not_an_image_is_named_in_the_error(encoders, tmp_path):
    (tmp_path / "page.jpg").write_text("<h1>Moved</h1>")
    with pytest.raises(UnusableInputError, match=r"page\.jpg is not a readable image"):
        encoders.photos([tmp_path / "page.jpg"])


def test_onnx_runtime_telemetry_is_off(tmp_path):
    """With telemetry on, ONNX Runtime leaves a device id and a queue of events in the user's folders."""
    environment = {
        name: value for name, value in os.environ.items() if "TELEMETRY" not in name and name != "CI"
    }
    environment |= {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path)}
    probe = "from pipeline.encoders import graph; graph._max_safe_weight()"
    subprocess.run([sys.executable, "-c", probe], env=environment, check=True)
    assert list(tmp_path.iterdir()) == []
