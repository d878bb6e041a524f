"""The features of the default classifier. Each is computed on first use, and only once."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.feature_extraction.text import HashingVectorizer

from pipeline.classify.default.embeddings import MaskedEmbeddings, RoutedTexts
from pipeline.classify.protocols import Scores
from pipeline.classify.records import Sample, Task
from pipeline.encoders import Encoders
from pipeline.text import opening

MAX_TEXT_CHARACTERS = 3000  # a story's subject is clear long before that
MAX_NGRAM_CHARACTERS = 1500  # comparing n-grams is most of the cost of training
MAX_SHORT_TEXT_CHARACTERS = 400  # a longer text has enough n-grams, and the image model truncates it
CHUNK_SIZE = 1000
SUFFIX = re.compile(r"(?<=\w{3})(?:ing|ed|es|e|(?<!s)s)\b")


@lru_cache(4 * CHUNK_SIZE)  # every task reads the same texts
def stem_text(text: str) -> str:
    return SUFFIX.sub("", text.lower())


NGRAM_VECTORIZER = HashingVectorizer(
    preprocessor=stem_text, ngram_range=(1, 2), alternate_sign=False, norm=None, dtype=np.float32
)


class SampleBatch:
    def __init__(self, samples: Sequence[Sample], task: Task, encoders: Encoders) -> None:
        self.samples = samples
        self._task, self._encoders = task, encoders
        self._uses_images = encoders.has_image_model and task.subject == "photo"
        self.openings = [opening(sample.title, sample.text) for sample in samples]
        self.articles = [f"{sample.title}\n{sample.text[:MAX_TEXT_CHARACTERS]}".strip() for sample in samples]
        self.captions = [
            sample.caption[:MAX_TEXT_CHARACTERS].strip() if task.subject == "photo" or not article else ""
            for sample, article in zip(samples, self.articles, strict=True)
        ]

    def __len__(self) -> int:
        return len(self.samples)

    def take(self, rows: Iterable[int]) -> "SampleBatch":
        return SampleBatch([self.samples[row] for row in rows], self._task, self._encoders)

    def iter_chunks(self) -> Iterator["SampleBatch"]:
        """Yields batches so small that their similarities to thousands of samples take little memory."""
        rows = range(len(self))
        return (self.take(rows[start : start + CHUNK_SIZE]) for start in rows[::CHUNK_SIZE])

    @property
    def texts(self) -> list[str]:
        """Each sample's main text, which is a photo's caption, or else the article."""
        return [caption or article for caption, article in zip(self.captions, self.articles, strict=True)]

    @cached_property
    def ngram_counts(self) -> csr_matrix:
        """The counts of the stems and stem pairs at the start of each main text."""
        return NGRAM_VECTORIZER.transform(text[:MAX_NGRAM_CHARACTERS] for text in self.texts)

    @cached_property
    def main_texts(self) -> RoutedTexts:
        """The main texts, as much of them as a text model reads."""
        inputs = [caption or start for caption, start in zip(self.captions, self.openings, strict=True)]
        return RoutedTexts(inputs, self.samples, self._encoders)

    @cached_property
    def context_texts(self) -> RoutedTexts:
        """The openings of the articles, for the samples that also have a caption."""
        inputs = [caption and start for caption, start in zip(self.captions, self.openings, strict=True)]
        return RoutedTexts(inputs, self.samples, self._encoders)

    @cached_property
    def caption_prompt_embeddings(self) -> MaskedEmbeddings:
        """The image model's embeddings of English captions, which are better at who does what."""
        pairs = zip(self.main_texts.keep_english(self.captions), self.samples, strict=True)
        captions = ["" if sample.is_outside_parent else caption for caption, sample in pairs]
        return MaskedEmbeddings.from_values(captions, self._encoders.prompts)

    @cached_property
    def short_prompt_embeddings(self) -> MaskedEmbeddings:
        """The image model's embeddings of short main texts. It knows more names and things."""
        short = [
            text if self._encoders.has_image_model and len(text) <= MAX_SHORT_TEXT_CHARACTERS else ""
            for text in self.texts
        ]
        return MaskedEmbeddings.from_values(short, self._encoders.prompts)

    @cached_property
    def image_embeddings(self) -> MaskedEmbeddings:
        images = [sample.image if self._uses_images else None for sample in self.samples]
        return MaskedEmbeddings.from_values(images, self._encoders.photos)


class PredictedBatch(NamedTuple):
    batch: SampleBatch
    probabilities: Scores

    def take(self, mask: NDArray[np.bool_]) -> "PredictedBatch":
        return PredictedBatch(self.batch.take(np.flatnonzero(mask).tolist()), self.probabilities[mask])
