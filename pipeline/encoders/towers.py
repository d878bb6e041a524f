"""Each encoder as a function from one item to its vector."""

from collections.abc import Callable
from math import isqrt
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from onnxruntime import InferenceSession
from onnxruntime.capi import onnxruntime_pybind11_state as runtime_errors
from PIL import Image
from safetensors import SafetensorError
from tokenizers import Padding, Tokenizer, Truncation

from pipeline.encoders.repository import Repository, cache_folder
from pipeline.encoders.runtime import open_session
from pipeline.encoders.vectors import Matrix, View, unit
from pipeline.errors import ModelUnavailableError
from pipeline.files import write_atomically
from pipeline.pictures import open_picture

Vector = NDArray[np.float32]

SENTENCE_TOKENS = 128
PROMPT_TOKENS = 64
PROMPT_PADDING = 1  # SigLIP was trained with its end mark as padding
LONGEST_TOKEN = 20  # characters; spares tokenizing what would be cut anyway
UNUSABLE_GRAPH = (
    runtime_errors.NoSuchFile,
    runtime_errors.InvalidProtobuf,
    runtime_errors.InvalidGraph,
    runtime_errors.InvalidArgument,
    runtime_errors.Fail,
)


def sentence_tower(model: Repository) -> Callable[[str], Vector]:
    return _text_tower(model, _session(model, "bert", "bert"), SENTENCE_TOKENS, None)


def prompt_tower(model: Repository) -> Callable[[str], Vector]:
    padding = Padding(pad_id=PROMPT_PADDING, length=PROMPT_TOKENS)
    return _text_tower(model, _session(model, "siglip", "siglip_text"), PROMPT_TOKENS, padding)


def photo_tower(model: Repository) -> Callable[[Path], View]:
    session = _session(model, "siglip", "siglip_vision")
    side = session.get_inputs()[0].shape[0]

    def encode(path: Path) -> View:
        square = open_picture(path, side).resize((side, side), Image.Resampling.BICUBIC)
        vector, *states = session.run(None, {"input": np.asarray(square)})
        across = isqrt(states[0].shape[1])
        return View(_unit(vector), *(state.reshape(across, across, -1) for state in states))

    return encode


def region_tower(model: Repository) -> Callable[[Matrix], Matrix]:
    session = _session(model, "siglip", "siglip_head")
    return lambda means: unit(session.run(None, {"input": means})[0])


def _text_tower(
    model: Repository, session: InferenceSession, tokens: int, padding: Padding | None
) -> Callable[[str], Vector]:
    tokenizer = Tokenizer.from_file(model.file("tokenizer.json")).compile()

    def encode(text: str) -> Vector:
        ids = tokenizer.encode(
            text[: tokens * LONGEST_TOKEN], padding=padding, truncation=Truncation(tokens)
        ).ids
        return _unit(session.run(None, {"input": np.array([ids], np.int64)})[0])

    return encode


def _unit(vector: Vector) -> Vector:
    return vector.ravel() / np.linalg.norm(vector)


def _session(model: Repository, family: str, architecture: str) -> InferenceSession:
    """Opens the cached graph, building it first where it is missing or damaged."""
    path = cache_folder() / model.stamp / f"{architecture}.onnx"
    try:
        return open_session(path)
    except UNUSABLE_GRAPH:
        write_atomically(path, _build(model, family, architecture))
        return open_session(path)


def _build(model: Repository, family: str, architecture: str) -> bytes:
    from pipeline.encoders import architectures
    from pipeline.encoders.graph import Checkpoint

    config = model.config()
    if (found := config.get("model_type")) != family:
        raise ModelUnavailableError(f"The model {model.location} is of type {found!r}; {family!r} is needed.")
    weights = model.file("model.safetensors")
    try:
        return bytes(getattr(architectures, architecture)(Checkpoint(weights), config))
    except SafetensorError as error:
        raise ModelUnavailableError(
            f"The weights in {weights} are damaged ({error}). Delete them, and fetch them anew."
        ) from error
