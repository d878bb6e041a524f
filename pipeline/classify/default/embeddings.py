"""Embeddings of an input that only some samples have, or have in English."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from pipeline.classify.default.multilingual import (
    align_with_english,
    can_encode_foreign,
    choose_language,
    is_covered,
)
from pipeline.classify.records import Sample
from pipeline.encoders import Encoders, Matrix
from pipeline.text import opening
from pipeline.text.tokens import ENGLISH

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class MaskedEmbeddings:
    """The embeddings of the samples that have a given input, and a mask of which samples those are."""

    present: NDArray[np.bool_]
    vectors: Matrix

    @classmethod
    def from_values(
        cls, values: Sequence[T | None], encode: Callable[[list[T]], Matrix]
    ) -> "MaskedEmbeddings":
        non_empty = [value for value in values if value]
        vectors = encode(non_empty) if non_empty else np.empty((0, 0), np.float32)
        return cls(np.array([bool(value) for value in values], bool), vectors)


def lacks_encoder(sample: Sample, encoders: Encoders) -> bool:
    """Returns whether a sample has a foreign text while the multilingual model cannot be fetched."""
    texts = opening(sample.title, sample.text), sample.caption.strip()
    is_foreign = any(choose_language(opening("", text), sample.language) != ENGLISH for text in texts)
    return is_foreign and not can_encode_foreign(encoders)


class RoutedTexts:
    """One text for each sample, sent to the encoder for its language."""

    def __init__(self, texts: Sequence[str], samples: Sequence[Sample], encoders: Encoders) -> None:
        self._texts, self._encoders = texts, encoders
        self.languages = [
            choose_language(opening("", text), sample.language)
            for text, sample in zip(texts, samples, strict=True)
        ]
        self.covered = np.array([is_covered(language, encoders) for language in self.languages], bool)

    def keep_english(self, values: Sequence[str]) -> list[str]:
        """Blanks the values of the samples whose text is in another language."""
        return [value if code == ENGLISH else "" for value, code in zip(values, self.languages, strict=True)]

    @cached_property
    def english(self) -> MaskedEmbeddings:
        return MaskedEmbeddings.from_values(self.keep_english(self._texts), self._encoders.texts)

    @cached_property
    def foreign(self) -> MaskedEmbeddings:
        return self._encode_foreign(lambda texts: self._encoders.multilingual.texts(texts))

    @cached_property
    def foreign_as_english(self) -> MaskedEmbeddings:
        return self._encode_foreign(self._encoders.texts)

    @cached_property
    def aligned(self) -> MaskedEmbeddings:
        """All the embeddings in one space, so that a label in one language teaches the others."""
        if not self.foreign.present.any():
            return self.english
        rotated = align_with_english(self.foreign.vectors, self._encoders)
        vectors = np.zeros((len(self._texts), rotated.shape[1]), np.float32)
        vectors[self.foreign.present] = rotated
        if self.english.present.any():
            vectors[self.english.present] = self.english.vectors
        present = self.english.present | self.foreign.present
        return MaskedEmbeddings(present, vectors[present])

    def _encode_foreign(self, encode: Callable[[list[str]], Matrix]) -> MaskedEmbeddings:
        texts = [
            text if code != ENGLISH and can_encode_foreign(self._encoders) else ""
            for text, code in zip(self._texts, self.languages, strict=True)
        ]
        return MaskedEmbeddings.from_values(texts, encode)
