import json
from itertools import count

import numpy as np
import pytest
from onnx import TensorProto, helper
from PIL import Image

from pipeline.encoders import Encoders
from pipeline.errors import ModelUnavailableError
from tests.pipeline.encoders.tiny_models import write_siglip

PIXELS = np.random.default_rng(0).integers(0, 128, (18, 18, 3), np.uint8)


@pytest.fixture
def model(tmp_path, monkeypatch):
    monkeypatch.setenv("NEWSBLASTER_CACHE", str(tmp_path / "cache"))
    numbers = count()
    return lambda **settings: write_siglip(tmp_path / str(next(numbers)), **settings)


def encode_photo(folder, pixels=PIXELS[:16, :16]):
    Image.fromarray(pixels).save(folder / "photo.png")
    return Encoders(image=folder).photos([folder / "photo.png"])[0]


def encode_prompt(folder, text="cat"):
    return Encoders(image=folder).prompts([text])[0]


def test_pixels_beyond_the_last_whole_patch_are_ignored(model):
    assert np.array_equal(encode_photo(model(vision={"image_size": 18}), PIXELS), encode_photo(model()))


def test_each_channel_is_normalized_as_the_model_says(model):
    settings = {"image_mean": [0.25, 0.5, 0.5 - 50 / 255], "image_std": [0.25, 0.5, 0.5]}
    equivalent = (PIXELS[:16, :16] * [2, 1, 1] + [0, 0, 50]).astype(np.uint8)
    vector = encode_photo(model(preprocessor_config=settings))
    assert vector == pytest.approx(encode_photo(model(), equivalent), abs=0.003)
    assert vector != pytest.approx(encode_photo(model()), abs=0.003)


def test_photos_are_resampled_as_the_model_says(model):
    resized = np.asarray(Image.fromarray(PIXELS).resize((16, 16), Image.Resampling.NEAREST))
    vector = encode_photo(model(preprocessor_config={"resample": 0}), PIXELS)
    assert np.array_equal(vector, encode_photo(model(), resized))


@pytest.mark.parametrize(
    "settings",
    [
        {"tokenizer_config": {"pad_token": {"content": "<pad>"}}},
        {"tokenizer_config": {"padding_side": "left"}},
        {"tokenizer_config": {"do_lower_case": False}},
        {"text": {"hidden_act": "relu"}},
        {"text": {"layer_norm_eps": 1.0}},
    ],
)
def test_the_text_settings_take_effect(model, settings):
    assert not np.array_equal(encode_prompt(model(**settings), "Cat"), encode_prompt(model(), "Cat"))


@pytest.mark.parametrize("dtype", [np.float16, helper.tensor_dtype_to_np_dtype(TensorProto.BFLOAT16)])
def test_half_precision_weights_run(model, dtype):
    assert encode_prompt(model(dtype=dtype)) @ encode_prompt(model()) > 0.99


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"config": {"model_type": "siglip2"}}, "NaFlex"),
        ({"config": {"model_type": "clip"}}, "of type 'clip'"),
        ({"vision": {"hidden_act": "swish"}}, "hidden_act 'swish'"),
        ({"vision": {"num_hidden_layers": 2}}, r"incomplete.*layers\.1"),
        ({"vision": {"image_size": 24}}, "do not fit its config"),
        ({"vision": {"patch_size": 8}}, "do not fit its config"),
        ({"vision": {"num_attention_heads": 3}}, "do not fit its config"),
        ({"preprocessor_config": {"size": {"shortest_edge": 16}}}, "preprocessor size"),
    ],
)
def test_an_image_model_that_cannot_run_is_refused(model, settings, cause):
    with pytest.raises(ModelUnavailableError, match=cause):
        encode_photo(model(**settings))


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("config.json", "not valid JSON"),
        ("tokenizer.json", "cannot be read"),
        ("model.safetensors", "damaged"),
    ],
)
def test_a_damaged_file_is_named(model, name, cause):
    folder = model()
    (folder / name).write_text("<html>")
    with pytest.raises(ModelUnavailableError, match=f"{name}.* {cause}"):
        encode_prompt(folder)


def test_sharded_weights_are_refused(model):
    folder = model()
    (folder / "model.safetensors").rename(folder / "model-00001-of-00002.safetensors")
    with pytest.raises(ModelUnavailableError, match="sharded"):
        encode_prompt(folder)


@pytest.mark.parametrize(("module", "cause"), [("Pooling", "pooling 'cls_token'"), ("Dense", "'Dense'")])
def test_a_text_model_with_other_pooling_is_refused(model, module, cause):
    folder = model(config={"model_type": "bert"}, modules=[{"type": f"models.{module}", "path": "1"}])
    (folder / "1").mkdir()
    (folder / "1/config.json").write_text(json.dumps({"pooling_mode_cls_token": True}))
    with pytest.raises(ModelUnavailableError, match=cause):
        Encoders(folder).texts(["cat"])
