"""How well words and regions were named, by the measures of Duygulu, Barnard, Carneiro and Gupta."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pipeline.annotate.records import NamedRegions
from pipeline.errors import UnusableInputError

LEAST_CHANCE = 1e-6  # or one word that a model has never met would make its divergence infinite


class WordMeasures(NamedTuple):
    precision: float  # this and recall are means over the words that some photo truly has
    recall: float
    f1: float  # of those two means
    words_recalled: int
    mean_average_precision: float  # of the photos ranked for each word
    kl_divergence: float  # in nats, from an even spread over a photo's true words; lower is better
    normalized_score: float  # the share of true words given, less the share of false words given
    word_prediction: float  # the share of true words found, when as many are given as are true


class RegionMeasures(NamedTuple):
    frequency: float  # the share of regions named right, in which common words weigh most
    range: float  # the share of words that are right at least once
    pixels: float  # the share of pixels named right


def word_measures(truth: NDArray[np.bool_], scores: NDArray[Any], keywords: int = 5) -> WordMeasures:
    """Both have a row a photo and a column a word. A photo is given its best words that score above 0."""
    worded = truth.any(axis=1)
    if not worded.any():
        raise UnusableInputError("No photo has a keyword to measure against.")
    ranks = np.argsort(np.argsort(-scores, axis=1, kind="stable"), axis=1)
    given, used = (ranks < keywords) & (scores > 0), truth.any(axis=0)
    hits = (truth & given).sum(axis=0)[used]
    precision = float((hits / np.maximum(given.sum(axis=0)[used], 1)).mean())
    recall = float((hits / truth.sum(axis=0)[used]).mean())
    ranked = [_average_precision(truth[:, word], scores[:, word]) for word in np.flatnonzero(used)]

    truth, scores, given, ranks = truth[worded], scores[worded], given[worded], ranks[worded]
    true = truth.sum(axis=1)
    chances = np.maximum(scores / np.maximum(scores.sum(axis=1, keepdims=True), 1e-30), LEAST_CHANCE)
    right, wrong = (truth & given).sum(axis=1), (~truth & given).sum(axis=1)
    return WordMeasures(
        precision,
        recall,
        2 * precision * recall / (precision + recall or 1),
        int((hits > 0).sum()),
        float(np.mean(ranked)),
        float((-np.log(true) - (truth * np.log(chances)).sum(axis=1) / true).mean()),
        float((right / true - wrong / np.maximum(truth.shape[1] - true, 1)).mean()),
        float(((truth & (ranks < true[:, None]) & (scores > 0)).sum(axis=1) / true).mean()),
    )


def region_measures(pairs: Iterable[tuple[NamedRegions, NamedRegions]]) -> RegionMeasures:
    """Of true and predicted regions. One is right if its name is that of most of its labelled pixels."""
    regions = right_pixels = pixels = 0
    right: Counter[str] = Counter()
    words: set[str] = set()
    for true, predicted in pairs:
        (height, width), (down, across) = true.mask.shape, predicted.mask.shape
        centres = ((2 * np.arange(n) + 1) * m // (2 * n) for n, m in ((height, down), (width, across)))
        overlap = np.zeros((len(predicted.words), len(true.words)), int)
        np.add.at(overlap, (predicted.mask[np.ix_(*centres)], true.mask), 1)
        for name, row in zip(predicted.words, overlap.tolist(), strict=True):
            under: Counter[str] = Counter()
            for word, count in zip(true.words, row, strict=True):
                if word is not None and count:
                    under[word] += count
            words |= under.keys()
            regions += bool(under)
            pixels += under.total()
            if name is not None and name in under:
                right_pixels += under[name]
                right[name] += under[name] == max(under.values())
    if not pixels:
        raise UnusableInputError("No photo has a named region to measure against.")
    return RegionMeasures(right.total() / regions, len(+right) / len(words), right_pixels / pixels)


def _average_precision(relevant: NDArray[np.bool_], scores: NDArray[Any]) -> float:
    """Photos with equal scores are found together, so that their order in the file counts for nothing."""
    found = len(scores) - np.searchsorted(np.sort(scores), scores[relevant])
    found_relevant = len(found) - np.searchsorted(np.sort(scores[relevant]), scores[relevant])
    return float((found_relevant / found).mean())
