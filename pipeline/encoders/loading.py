"""Loads each encoder as a function from one input to its vector."""

from collections.abc import Callable
from math import isqrt
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnxruntime import InferenceSession
from onnxruntime.capi import onnxruntime_pybind11_state as runtime_errors
from PIL import Image
from safetensors import SafetensorError
from tokenizers import Padding, Tokenizer, Truncation

from pipeline.encoders.repository import ModelRepository, cache_folder
from pipeline.encoders.runtime import open_session
from pipeline.encoders.vectors import Matrix, PhotoEncoding, l2_normalize
from pipeline.errors import ModelUnavailableError
from pipeline.files import write_atomically
from pipeline.images import open_image

Vector = NDArray[np.float32]

SENTENCE_TOKENS = 128
PROMPT_TOKENS = 64
PROMPT_PAD_ID = 1  # SigLIP was trained with its end-of-text token as padding
MAX_CHARACTERS_PER_TOKEN = 20  # avoids tokenizing text that would be truncated anyway
GRAPH_LOAD_ERRORS = (
    runtime_errors.NoSuchFile,
    runtime_errors.InvalidProtobuf,
    runtime_errors.InvalidGraph,
    runtime_errors.InvalidArgument,
    runtime_errors.Fail,
)


def load_sentence_encoder(model: ModelRepository) -> Callable[[str], Vector]:
    return _text_encoder(model, _open_graph(model, "bert"), SENTENCE_TOKENS, None)


def load_prompt_encoder(model: ModelRepository) -> Callable[[str], Vector]:
    padding = Padding(pad_id=PROMPT_PAD_ID, length=PROMPT_TOKENS)
    return _text_encoder(model, _open_graph(model, "siglip_text"), PROMPT_TOKENS, padding)


def load_photo_encoder(model: ModelRepository) -> Callable[[Path], PhotoEncoding]:
    session = _open_graph(model, "siglip_vision")
    side = session.get_inputs()[0].shape[0]

    def encode(path: Path) -> PhotoEncoding:
        square = open_image(path, side).resize((side, side), Image.Resampling.BICUBIC)
        vector, *states = session.run(None, {"input": np.asarray(square)})
        rows = isqrt(states[0].shape[1])
        return PhotoEncoding(_unit_vector(vector), *(state.reshape(rows, rows, -1) for state in states))

    return encode


def load_region_encoder(model: ModelRepository) -> Callable[[Matrix], Matrix]:
    session = _open_graph(model, "siglip_head")
    return lambda means: l2_normalize(session.run(None, {"input": means})[0])


LOADERS: dict[str, Callable[[ModelRepository], Callable[[Any], Any]]] = {
    "sentence": load_sentence_encoder,
    "prompt": load_prompt_encoder,
    "photo": load_photo_encoder,
    "region": load_region_encoder,
}


def _text_encoder(
    model: ModelRepository, session: InferenceSession, max_tokens: int, padding: Padding | None
) -> Callable[[str], Vector]:
    tokenizer = Tokenizer.from_file(model.file("tokenizer.json")).compile()

    def encode(text: str) -> Vector:
        ids = tokenizer.encode(
            text[: max_tokens * MAX_CHARACTERS_PER_TOKEN], padding=padding, truncation=Truncation(max_tokens)
        ).ids
        return _unit_vector(session.run(None, {"input": np.array([ids], np.int64)})[0])

    return encode


def _unit_vector(output: Vector) -> Vector:
    return output.ravel() / np.linalg.norm(output)


def _open_graph(model: ModelRepository, architecture: str) -> InferenceSession:
    """Opens the cached graph, building it first if it is missing or damaged."""
    path = cache_folder() / model.stamp / f"{architecture}.onnx"
    try:
        return open_session(path)
    except GRAPH_LOAD_ERRORS:
        write_atomically(path, _build_graph(model, architecture))
        return open_session(path)


def _build_graph(model: ModelRepository, architecture: str) -> bytes:
    # These import onnx, which only building a graph needs.
    from pipeline.encoders.architectures import ARCHITECTURES
    from pipeline.encoders.graph import Checkpoint

    model_type, build = ARCHITECTURES[architecture]
    config = model.config()
    if (actual := config.get("model_type")) != model_type:
        raise ModelUnavailableError(
            f"The model {model.location} is of type {actual!r}; {model_type!r} is needed."
        )
    weights = model.file("model.safetensors")
    try:
        return build(Checkpoint(weights), config)
    except SafetensorError as error:
        raise ModelUnavailableError(
            f"The weights in {weights} are damaged ({error}). Delete them, and download them again."
        ) from error
