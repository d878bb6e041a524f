"""Reads how a model is to be run from its own files, and refuses a model that cannot be run that way."""

from typing import Any

from PIL import Image

from pipeline.defaults import IMAGE_MODEL, MULTILINGUAL_MODEL, TEXT_MODEL
from pipeline.encoders.repository import ModelRepository
from pipeline.errors import ModelUnavailableError

Config = dict[str, Any]

# The ONNX operator for each `hidden_act`.
ACTIVATIONS = {"gelu": "Gelu", "gelu_pytorch_tanh": "FastGelu", "gelu_new": "FastGelu", "relu": "Relu"}

# A model's files omit the values that equal these defaults of the transformers library.
BERT_DEFAULTS: Config = {"hidden_act": "gelu", "layer_norm_eps": 1e-12, "max_position_embeddings": 512}
SIGLIP_DEFAULTS = {
    "num_hidden_layers": 12,
    "num_attention_heads": 12,
    "hidden_act": "gelu_pytorch_tanh",
    "layer_norm_eps": 1e-6,
    "image_size": 224,
    "patch_size": 16,
    "max_position_embeddings": 64,
}
PREPROCESSOR_DEFAULTS = {
    "resample": Image.Resampling.BICUBIC,
    "rescale_factor": 1 / 255,
    "image_mean": 0.5,
    "image_std": 0.5,
}
TYPE_NOTES = {"siglip2": " NaFlex models are not supported; choose a SigLIP 2 model of a fixed size."}


def read_bert_config(model: ModelRepository) -> Config:
    config = BERT_DEFAULTS | _read_config(model, "bert")
    _require(model, "hidden_act", config["hidden_act"], *ACTIVATIONS)
    _require(model, "position_embedding_type", config.get("position_embedding_type", "absolute"), "absolute")
    for module in _read_optional(model, "modules.json") or ():
        kind = module["type"].rpartition(".")[2]
        _require(model, "the module", kind, "Transformer", "Pooling", "Normalize")
        if kind == "Pooling":
            pooling = _read_optional(model, f"{module['path']}/config.json")
            for key, value in pooling.items():
                if value and key.startswith("pooling_mode"):
                    mode = key.removeprefix("pooling_mode_") if value is True else value
                    _require(model, "the pooling", mode, "mean", "mean_tokens")
    return config


def read_text_tower_config(model: ModelRepository) -> Config:
    return _read_tower_config(model, "text_config")


def read_vision_tower_config(model: ModelRepository) -> Config:
    """Returns the tower's config, together with the way in which its photos are prepared."""
    config = _read_tower_config(model, "vision_config")
    preprocessor: Config = PREPROCESSOR_DEFAULTS | _read_optional(model, "preprocessor_config.json")
    if not preprocessor.get("do_rescale", True):
        preprocessor["rescale_factor"] = 1
    if not preprocessor.get("do_normalize", True):
        preprocessor |= {"image_mean": 0, "image_std": 1}
    square = {"height": config["image_size"], "width": config["image_size"]}
    _require(model, "the preprocessor size", preprocessor.get("size", square), square)
    _require(model, "resample", preprocessor["resample"], *sorted(map(int, Image.Resampling)))
    return preprocessor | config


def read_tokenizer_config(model: ModelRepository) -> Config:
    config: Config = {"do_lower_case": True, "padding_side": "right"}
    config |= _read_optional(model, "tokenizer_config.json")
    if isinstance(token := config.get("pad_token"), dict):
        config["pad_token"] = token["content"]
    return config


def _read_tower_config(model: ModelRepository, tower: str) -> Config:
    config: Config = SIGLIP_DEFAULTS | (_read_config(model, "siglip").get(tower) or {})
    _require(model, "hidden_act", config["hidden_act"], *ACTIVATIONS)
    return config


def _read_config(model: ModelRepository, model_type: str) -> Config:
    config = model.config()
    if (actual := config.get("model_type", "unknown")) != model_type:
        raise ModelUnavailableError(
            f"The model {model.location} is of type {actual!r}; {model_type!r} is needed."
            + TYPE_NOTES.get(actual, "")
        )
    return config


def _read_optional(model: ModelRepository, name: str) -> Any:
    # The pinned revisions of these models state only the defaults, so the files need not be downloaded.
    if model.location in (TEXT_MODEL, MULTILINGUAL_MODEL, IMAGE_MODEL) or not model.find(name):
        return {}
    return model.read_json(name)


def _require(model: ModelRepository, setting: str, value: object, *supported: object) -> None:
    if value not in supported:
        raise ModelUnavailableError(
            f"The model {model.location} has {setting} {value!r}, which cannot be run. "
            f"Supported: {', '.join(map(repr, supported))}."
        )
