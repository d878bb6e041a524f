"""All photos' vectors, kept small enough to be searched in full."""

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

from pipeline.categorize.default import library
from pipeline.encoders import Encoders, Matrix
from pipeline.files import write_atomically
from pipeline.retrieval.columns import Columns
from pipeline.retrieval.queries import Query

APPEAL_SHARPNESS = 50
LEAST_APPEAL = -0.02  # or a photo unlike any news would lead for every query that is not news
UNRELATED_CAPTION = (
    0.25  # the cosine that counts for nothing, so that a photo with no caption is not put back
)
CAPTION_WEIGHT = 0.3
TEXT_MATCH, CAPTION_MATCH, EXAMPLE_MATCH = 0.085, 0.05, 0.7  # the least scores of likely matches
SPARE = 30  # further photos whose rough scores are worked out exactly


class Hit(NamedTuple):
    id: str
    score: float
    match: bool


@dataclass(frozen=True, eq=False)
class PhotoIndex:
    ids: Sequence[str]
    models: str
    # Each has its photos along the last axis.
    pixels: Columns
    captions: Columns  # of no width, until some photo has a caption
    appeals: Matrix  # how well each photo suits just any text

    @classmethod
    def of(
        cls, encoders: Encoders, ids: Sequence[str], pixels: Matrix, captions: Matrix | None = None
    ) -> Self:
        """Of one photo or more. With no image model, `pixels` has no width.

        Among `captions`, a row of zeros stands for none.
        """
        captions = np.zeros((len(ids), 0), np.float32) if captions is None else captions
        return cls(
            list(ids), encoders.stamp, Columns.of(pixels), Columns.of(captions), _appeals(pixels, encoders)
        )

    @classmethod
    def load(cls, encoders: Encoders, path: Path) -> Self | None:
        """None if the file is missing, damaged or of other models."""
        try:
            with safe_open(path, "numpy") as file:
                notes = file.metadata()
                if notes["models"] != encoders.stamp:
                    return None
                arrays = [file.get_tensor(name) for name in sorted(file.keys())]
                return cls._assembled(json.loads(notes["ids"]), notes["models"], arrays)
        except (FileNotFoundError, SafetensorError, KeyError, TypeError, ValueError):
            return None

    def save(self, path: Path) -> None:
        arrays = {str(n): array for n, array in enumerate(self._arrays())}
        write_atomically(path, save(arrays, {"ids": json.dumps(self.ids), "models": self.models}))

    def __len__(self) -> int:
        return len(self.ids)

    def only(self, ids: Iterable[str]) -> Self:
        last = {photo: place for place, photo in enumerate(self.ids)}
        places = sorted(last[photo] for photo in last.keys() & ids)
        if len(places) == len(self):
            return self
        arrays = [array.take(np.array(places, np.intp), axis=-1) for array in self._arrays()]
        return self._assembled([self.ids[n] for n in places], self.models, arrays)

    def joined(self, *others: Self) -> Self:
        """A photo that is there twice keeps its later vectors."""
        parts = [self, *others]
        arrays = [_side_by_side(arrays) for arrays in zip(*(part._arrays() for part in parts), strict=True)]
        whole = self._assembled([photo for part in parts for photo in part.ids], self.models, arrays)
        return whole.only(whole.ids)

    def rank(self, query: Query, limit: int = 10, among: Iterable[str] | None = None) -> list[Hit]:
        """`among` are the ids that may be given; without it, all."""
        likeliest = iter(np.argsort(-self._scores(query, None)))
        if among is not None:
            allowed = set(among)
            likeliest = (place for place in likeliest if self.ids[place] in allowed)
        places = np.sort(np.fromiter(islice(likeliest, limit + SPARE), np.intp))
        scores = self._scores(query, places)
        bar = EXAMPLE_MATCH if not query.is_text else TEXT_MATCH if len(query.pixels) else CAPTION_MATCH
        best = np.argsort(-scores, kind="stable")[:limit]
        return [Hit(self.ids[places[n]], float(scores[n]), bool(scores[n] >= bar)) for n in best]

    def _scores(self, query: Query, places: NDArray[np.intp] | None) -> Matrix:
        """Exactly for some photos, or roughly for all."""

        def cosines(columns: Columns, vector: Matrix) -> Matrix:
            if not columns.levels.size:
                return np.zeros(len(self if places is None else places), np.float32)
            return columns.roughly_times(vector) if places is None else columns.times(vector, places)

        scores = cosines(self.pixels, query.pixels)
        if query.is_text:
            scores -= self.appeals if places is None else self.appeals[places]
        if query.words is not None:
            scores += CAPTION_WEIGHT * np.maximum(cosines(self.captions, query.words) - UNRELATED_CAPTION, 0)
        return scores

    def _arrays(self) -> list[NDArray[Any]]:
        return [*self.pixels, *self.captions, self.appeals]

    @classmethod
    def _assembled(cls, ids: Sequence[str], models: str, arrays: list[NDArray[Any]]) -> Self:
        *columns, appeals = arrays
        return cls(ids, models, Columns(*columns[:3]), Columns(*columns[3:]), appeals)


def _appeals(pixels: Matrix, encoders: Encoders) -> Matrix:
    """Some photos lie near all captions, and would crowd out the right ones (Bogolin and others, 2022)."""
    if not encoders.sees:
        return np.zeros(len(pixels), np.float32)
    captions = encoders.shipped.prompts([caption for caption, _ in library.texts("event", "captions")])
    cosines = np.asarray(pixels, np.float32) @ captions.T
    soft_maxima = np.log(np.exp(APPEAL_SHARPNESS * cosines).mean(axis=1)) / APPEAL_SHARPNESS
    return np.asarray(np.maximum(soft_maxima, LEAST_APPEAL))


def _side_by_side(arrays: Sequence[NDArray[Any]]) -> NDArray[Any]:
    if arrays[0].ndim == 2:  # a part with no captions gets zeros
        width = max(map(len, arrays))
        arrays = [array if len(array) else np.zeros((width, array.shape[1]), array.dtype) for array in arrays]
    return np.concatenate(arrays, axis=-1)
