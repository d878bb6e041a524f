"""An index of all photos' vectors, small enough to be searched exhaustively."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from pipeline.classify.default import seed_data
from pipeline.encoders import Encoders, Matrix
from pipeline.files import write_atomically
from pipeline.retrieval.quantized import QuantizedMatrix
from pipeline.retrieval.queries import Query

HUBNESS_SCALE = 50
# Without this floor, a photo unlike any news would rank first for every query that is not news.
MIN_HUBNESS = -0.02
# Caption similarity counts only above this, so that a photo with no caption is not at a disadvantage.
CAPTION_BASELINE = 0.25
FOREIGN_CAPTION_BASELINE = 0.35  # The multilingual encoder finds all texts more alike.
CAPTION_WEIGHT = 0.3
# A hit is a likely match if its score reaches the threshold for its kind of query.
TEXT_THRESHOLD, CAPTION_THRESHOLD, EXAMPLE_THRESHOLD = 0.085, 0.05, 0.7
# This many photos beyond the limit have their approximate scores recomputed exactly.
EXTRA_CANDIDATES = 30


class Hit(NamedTuple):
    id: str
    score: float
    match: bool


@dataclass(frozen=True, eq=False)
class PhotoIndex:
    ids: Sequence[str]
    model_stamp: str
    # Each of these has the photos along its last axis.
    image_vectors: QuantizedMatrix
    caption_vectors: QuantizedMatrix  # These have zero dimensions until some photo has a caption.
    hubness: Matrix  # how similar each photo is to any text at all
    is_foreign: NDArray[np.bool_]  # whether each caption's vector is the multilingual encoder's

    @classmethod
    def build(
        cls,
        encoders: Encoders,
        ids: Sequence[str],
        image_vectors: Matrix,
        caption_vectors: Matrix | None = None,
        is_foreign: NDArray[np.bool_] | None = None,
    ) -> Self:
        """Indexes one photo or more. With no image model, `image_vectors` has no columns.

        The last two arguments come from `encode_captions`. A row of zeros stands for a missing caption.
        """
        caption_vectors = np.zeros((len(ids), 0), np.float32) if caption_vectors is None else caption_vectors
        return cls(
            list(ids),
            encoders.stamp,
            QuantizedMatrix.from_rows(image_vectors),
            QuantizedMatrix.from_rows(caption_vectors),
            _hubness(image_vectors, encoders),
            np.zeros(len(ids), np.bool_) if is_foreign is None else is_foreign,
        )

    @classmethod
    def load(cls, encoders: Encoders, path: Path) -> Self | None:
        """Returns None if the file is missing or damaged, or has other models or another format."""
        try:
            with safe_open(path, "numpy") as file:
                metadata = file.metadata()
                if metadata["models"] != encoders.stamp:
                    return None
                arrays = [file.get_tensor(name) for name in sorted(file.keys())]
                return cls._from_arrays(json.loads(metadata["ids"]), metadata["models"], arrays)
        except (FileNotFoundError, SafetensorError, KeyError, TypeError, ValueError):
            return None

    def save(self, path: Path) -> None:
        arrays = {str(n): array for n, array in enumerate(self._arrays())}
        write_atomically(path, save(arrays, {"ids": json.dumps(self.ids), "models": self.model_stamp}))

    def __len__(self) -> int:
        return len(self.ids)

    def subset(self, ids: Iterable[str]) -> Self:
        last = {photo: position for position, photo in enumerate(self.ids)}
        positions = sorted(last[photo] for photo in last.keys() & ids)
        if len(positions) == len(self):
            return self
        arrays = [array.take(np.array(positions, np.intp), axis=-1) for array in self._arrays()]
        return self._from_arrays([self.ids[n] for n in positions], self.model_stamp, arrays)

    def merge(self, *others: Self) -> Self:
        # A photo that is there twice keeps its later vectors.
        parts = [self, *others]
        arrays = [_concatenate(arrays) for arrays in zip(*(part._arrays() for part in parts), strict=True)]
        merged = self._from_arrays([photo for part in parts for photo in part.ids], self.model_stamp, arrays)
        return merged.subset(merged.ids)

    def rank(self, query: Query, limit: int = 10, among: Iterable[str] | None = None) -> list[Hit]:
        """Returns the best hits first. If `among` is given, only those ids are considered."""
        candidates = iter(np.argsort(-self._scores(query, None)))
        if among is not None:
            allowed = set(among)
            candidates = (position for position in candidates if self.ids[position] in allowed)
        positions = np.sort(np.fromiter(islice(candidates, limit + EXTRA_CANDIDATES), np.intp))
        scores = self._scores(query, positions)
        text_threshold = TEXT_THRESHOLD if len(query.image_vector) else CAPTION_THRESHOLD
        threshold = text_threshold if query.is_text else EXAMPLE_THRESHOLD
        best = np.argsort(-scores, kind="stable")[:limit]
        matches = (scores >= threshold) & query.is_understood
        return [Hit(self.ids[positions[n]], float(scores[n]), bool(matches[n])) for n in best]

    def _scores(self, query: Query, positions: NDArray[np.intp] | None) -> Matrix:
        """Scores the photos at `positions` exactly, or all photos approximately if it is None."""

        def similarities(matrix: QuantizedMatrix, vector: Matrix) -> Matrix:
            if not matrix.values.size:
                return np.zeros(len(self if positions is None else positions), np.float32)
            return matrix.approximate_dot(vector) if positions is None else matrix.dot(vector, positions)

        scores = similarities(self.image_vectors, query.image_vector)
        if query.is_text:
            scores -= self.hubness if positions is None else self.hubness[positions]
        if query.caption_vector is not None:
            margins = similarities(self.caption_vectors, query.caption_vector) - CAPTION_BASELINE
            is_foreign = self.is_foreign if positions is None else self.is_foreign[positions]
            if query.foreign_caption_vector and is_foreign.any():
                foreign = similarities(self.caption_vectors, query.foreign_caption_vector())
                margins = np.where(is_foreign, foreign - FOREIGN_CAPTION_BASELINE, margins)
            scores += CAPTION_WEIGHT * np.maximum(margins, 0)
        return scores

    def _arrays(self) -> list[NDArray[Any]]:
        # Saved files number the arrays in this order, so it must not change.
        return [*self.image_vectors, *self.caption_vectors, self.hubness, self.is_foreign]

    @classmethod
    def _from_arrays(cls, ids: Sequence[str], model_stamp: str, arrays: list[NDArray[Any]]) -> Self:
        *parts, hubness, is_foreign = arrays
        return cls(
            ids, model_stamp, QuantizedMatrix(*parts[:3]), QuantizedMatrix(*parts[3:]), hubness, is_foreign
        )


def _hubness(image_vectors: Matrix, encoders: Encoders) -> Matrix:
    # Hubs are photos near all captions, which would crowd out the right ones (Bogolin and others, 2022).
    if not encoders.has_image_model:
        return np.zeros(len(image_vectors), np.float32)
    prompts = encoders.shipped.prompts([caption for caption, _ in seed_data.load_texts("event", "captions")])
    similarities = np.asarray(image_vectors, np.float32) @ prompts.T
    soft_maxima = np.log(np.exp(HUBNESS_SCALE * similarities).mean(axis=1)) / HUBNESS_SCALE
    return np.asarray(np.maximum(soft_maxima, MIN_HUBNESS))


def _concatenate(arrays: Sequence[NDArray[Any]]) -> NDArray[Any]:
    if arrays[0].ndim == 2:  # A part with no captions gets zeros.
        width = max(map(len, arrays))
        arrays = [array if len(array) else np.zeros((width, array.shape[1]), array.dtype) for array in arrays]
    return np.concatenate(arrays, axis=-1)
