"""Loads each encoder as a function from one input to its vector."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import isqrt
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnxruntime.capi import onnxruntime_pybind11_state as runtime_errors
from safetensors import SafetensorError
from tokenizers import Padding, Tokenizer, Truncation

from pipeline.encoders.repository import ModelRepository, cache_folder
from pipeline.encoders.runtime import open_session
from pipeline.encoders.settings import (
    BERT_DEFAULTS,
    read_text_tower_config,
    read_tokenizer_config,
    read_vision_tower_config,
)
from pipeline.encoders.vectors import Matrix, PhotoEncoding, l2_normalize
from pipeline.errors import ModelUnavailableError
from pipeline.files import write_atomically
from pipeline.images import open_image

Vector = NDArray[np.float32]
Graph = Callable[[NDArray[Any]], list[Any]]

MAX_SENTENCE_TOKENS = 128
DEFAULT_PAD_ID = 1  # SigLIP 1's end-of-text token, for a model whose files name no padding
MAX_CHARACTERS_PER_TOKEN = 20  # avoids tokenizing text that would be truncated anyway
GRAPH_ERRORS = (
    runtime_errors.NoSuchFile,
    runtime_errors.InvalidProtobuf,
    runtime_errors.InvalidGraph,
    runtime_errors.InvalidArgument,
    runtime_errors.Fail,
    runtime_errors.RuntimeException,
)


def load_sentence_encoder(model: ModelRepository) -> Callable[[str], Vector]:
    graph = _open_graph(model, "bert")
    length = min(MAX_SENTENCE_TOKENS, (BERT_DEFAULTS | model.config())["max_position_embeddings"])
    return _text_encoder(graph, _load_tokenizer(model), length, None)


def load_prompt_encoder(model: ModelRepository) -> Callable[[str], Vector]:
    length = read_text_tower_config(model)["max_position_embeddings"]
    config, tokenizer = read_tokenizer_config(model), _load_tokenizer(model)
    pad_id = tokenizer.compile().token_to_id(config["pad_token"]) if config.get("pad_token") else None
    if pad_id is None:
        pad_id = tokenizer.padding.pad_id if tokenizer.padding else DEFAULT_PAD_ID
    padding = Padding(direction=config["padding_side"], pad_id=pad_id, length=length)
    encode = _text_encoder(_open_graph(model, "siglip_text"), tokenizer, length, padding)
    return lambda text: encode(text.lower() if config["do_lower_case"] else text)


def load_photo_encoder(model: ModelRepository) -> Callable[[Path], PhotoEncoding]:
    config = read_vision_tower_config(model)
    graph, side = _open_graph(model, "siglip_vision"), config["image_size"]

    def encode(path: Path) -> PhotoEncoding:
        vector, *states = graph(np.asarray(open_image(path, side).resize((side, side), config["resample"])))
        rows = isqrt(states[0].shape[1])
        return PhotoEncoding(_unit_vector(vector), *(state.reshape(rows, rows, -1) for state in states))

    return encode


def load_region_encoder(model: ModelRepository) -> Callable[[Matrix], Matrix]:
    graph = _open_graph(model, "siglip_head")
    return lambda means: l2_normalize(graph(means)[0])


LOADERS: dict[str, Callable[[ModelRepository], Callable[[Any], Any]]] = {
    "sentence": load_sentence_encoder,
    "prompt": load_prompt_encoder,
    "photo": load_photo_encoder,
    "region": load_region_encoder,
}


def _load_tokenizer(model: ModelRepository) -> Tokenizer:
    path = model.file("tokenizer.json")
    try:
        return Tokenizer.from_file(path)
    except Exception as error:  # the library has no error class of its own
        raise ModelUnavailableError(f"The tokenizer in {path} cannot be read ({error}).") from error


def _text_encoder(
    graph: Graph, tokenizer: Tokenizer, max_tokens: int, padding: Padding | None
) -> Callable[[str], Vector]:
    compiled = tokenizer.compile()

    def encode(text: str) -> Vector:
        ids = compiled.encode(
            text[: max_tokens * MAX_CHARACTERS_PER_TOKEN], padding=padding, truncation=Truncation(max_tokens)
        ).ids
        return _unit_vector(graph(np.array([ids], np.int64))[0])

    return encode


def _unit_vector(output: Vector) -> Vector:
    return output.ravel() / np.linalg.norm(output)


def _open_graph(model: ModelRepository, architecture: str) -> Graph:
    """Opens the cached graph, building it first if it is missing or damaged."""
    path = cache_folder() / model.stamp / f"{architecture}.onnx"

    @contextmanager
    def explaining_errors() -> Iterator[None]:
        try:
            yield
        except GRAPH_ERRORS as error:
            path.unlink(missing_ok=True)  # so that the model's files are read again once they are mended
            raise _mismatch_error(model) from error

    try:
        session = open_session(path)
    except GRAPH_ERRORS:
        write_atomically(path, _build_graph(model, architecture))
        with explaining_errors():
            session = open_session(path)

    def run(values: NDArray[Any]) -> list[Any]:
        with explaining_errors():
            return list(session.run(None, {"input": values}))

    return run


def _build_graph(model: ModelRepository, architecture: str) -> bytes:
    # These import onnx, which only building a graph needs.
    from pipeline.encoders.architectures import ARCHITECTURES
    from pipeline.encoders.graph import Checkpoint

    read_config, build = ARCHITECTURES[architecture]
    config = read_config(model)  # first, so that a model that is refused costs no large download
    weights = model.file("model.safetensors")
    try:
        checkpoint = Checkpoint(weights)
    except SafetensorError as error:
        raise ModelUnavailableError(
            f"The weights in {weights} are damaged ({error}). Delete them, and download them again."
        ) from error
    try:
        return build(checkpoint, config)
    except SafetensorError as error:
        raise ModelUnavailableError(f"The weights in {weights} are incomplete ({error}).") from error
    except KeyError as error:
        raise ModelUnavailableError(f"The config.json of {model.location} has no {error}.") from error
    except (ValueError, TypeError) as error:
        raise _mismatch_error(model) from error


def _mismatch_error(model: ModelRepository) -> ModelUnavailableError:
    return ModelUnavailableError(
        f"The model {model.location} cannot be run, as its weights do not fit its config or its tokenizer."
    )
