"""Finds the regions of a photo's keywords with no training, and keeps only those that it is sure of."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import label
from scipy.special import softmax

from pipeline.annotate.default import spatial
from pipeline.annotate.default.scoring import ZeroShotScorer
from pipeline.annotate.default.segments import segment_photo
from pipeline.annotate.default.shapes import solid_parts
from pipeline.annotate.default.vocabulary import BACKGROUNDS, encode_prompts
from pipeline.annotate.records import NamedRegions, Relation
from pipeline.encoders import Encoders, Matrix, PhotoEncoding

LOGIT_SCALE = 100.0  # from cosine similarity to logit
BACKGROUND_PENALTY = 0.3  # in logits
MIN_CELL_PROBABILITY = 0.4
# Read on its own, each part of a region must reach this logit, and exceed the photo's rest by this much.
MIN_LOGIT, MIN_CONTRAST = 0.5, 2.5


class RegionNamer:
    """`prompts` has a row, and `scorer` a column, for each of `words`."""

    def __init__(
        self, encoders: Encoders, words: Sequence[str], prompts: Matrix, scorer: ZeroShotScorer
    ) -> None:
        self._encoders, self._words, self._prompts, self._scorer = encoders, words, prompts, scorer
        self._backgrounds = encode_prompts(BACKGROUNDS, encoders.shipped)
        encoders.load_model("region")  # now, or each thread that names regions would load it

    def name_regions(
        self, view: PhotoEncoding, things: Sequence[str], relations: Sequence[Relation]
    ) -> NamedRegions:
        mask = np.zeros((2 * len(view.patches),) * 2, np.uint8)
        words: list[str | None] = [None]
        for word, cells in self._compete(view, things, relations).items():
            if (region := solid_parts(self._distinct_parts(view, solid_parts(cells), word))).any():
                mask[region] = len(words)
                words.append(word)
        regions = NamedRegions(mask, tuple(words))
        supported = tuple(relation for relation in relations if spatial.relation_holds(relation, regions))
        return replace(regions, relations=supported)

    def _compete(
        self, view: PhotoEncoding, things: Sequence[str], relations: Sequence[Relation]
    ) -> dict[str, NDArray[np.bool_]]:
        """Returns the cells that each thing clearly wins from the others and from the backgrounds."""
        if not things:
            return {}
        segments = segment_photo(view, self._encoders)
        backgrounds = self._backgrounds[[word not in things for word in BACKGROUNDS]]
        candidates = np.vstack([self._prompts[[self._words.index(word) for word in things]], backgrounds])
        scores = LOGIT_SCALE * segments.smooth(segments.centre(segments.embeddings @ candidates.T))
        scores[:, len(things) :] -= BACKGROUND_PENALTY
        scores = spatial.apply_relation_hints(scores, things, relations, segments)
        probabilities = softmax(segments.interpolate(scores), axis=0)
        winners, is_clear = probabilities.argmax(axis=0), probabilities.max(axis=0) >= MIN_CELL_PROBABILITY
        return {word: is_clear & (winners == number) for number, word in enumerate(things)}

    def _distinct_parts(self, view: PhotoEncoding, region: NDArray[np.bool_], word: str) -> NDArray[np.bool_]:
        """Keeps the parts that show the word clearly more than the rest of the photo does.

        Every patch carries something of the whole photo, so even a blank sky can win cells for its subject.
        """
        if region.all() or not region.any():
            return np.zeros_like(region)
        parts, count = label(region)  # Part 0 is the rest of the photo.
        side = len(view.patches)
        cells = parts.reshape(side, 2, side, 2) == np.arange(count + 1).reshape(-1, 1, 1, 1, 1)
        weights = cells.sum(axis=(2, 4), dtype=np.float32).reshape(count + 1, -1)
        means = weights @ view.patches.reshape(side**2, -1) / weights.sum(axis=1, keepdims=True)
        logits = self._scorer.score(self._encoders.regions(means))[:, self._words.index(word)]
        return np.asarray(logits[parts] >= max(MIN_LOGIT, logits[0] + MIN_CONTRAST))
