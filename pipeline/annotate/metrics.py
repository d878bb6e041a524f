"""Metrics for predicted keywords and region names, following Duygulu, Barnard, Carneiro and Gupta."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import average_precision_score

from pipeline.annotate.records import NamedRegions
from pipeline.errors import UnusableInputError

# Without this floor, one word that a model never saw would make its KL divergence infinite.
MIN_PROBABILITY = 1e-6


class WordMetrics(NamedTuple):
    precision: float  # Precision and recall are means over the words that some photo truly has.
    recall: float
    f1: float  # F1 combines those two means.
    words_recalled: int
    mean_average_precision: float  # The photos are ranked for each word.
    # KL is in nats, from a uniform distribution over a photo's true words. Lower is better.
    kl_divergence: float
    normalized_score: float  # the fraction of true words predicted, minus that of false words
    word_prediction: float  # the recall when as many words are predicted as are true


class RegionMetrics(NamedTuple):
    frequency: float  # the fraction of regions named correctly, so common words weigh most
    range: float  # the fraction of words that are correct at least once
    pixels: float  # the fraction of pixels named correctly


def word_metrics(truth: NDArray[np.bool_], scores: NDArray[Any], top_k: int = 5) -> WordMetrics:
    """Scores predictions, where both arrays have a row for each photo and a column for each word.

    A photo's predicted words are those of its `top_k` that score above 0.
    """
    has_words = truth.any(axis=1)
    if not has_words.any():
        raise UnusableInputError("No photo has a keyword to measure against.")
    ranks = np.argsort(np.argsort(-scores, axis=1, kind="stable"), axis=1)
    predicted, occurs = (ranks < top_k) & (scores > 0), truth.any(axis=0)
    hits = (truth & predicted).sum(axis=0)[occurs]
    precision = float((hits / np.maximum(predicted.sum(axis=0)[occurs], 1)).mean())
    recall = float((hits / truth.sum(axis=0)[occurs]).mean())
    average_precisions = [average_precision_score(truth[:, n], scores[:, n]) for n in np.flatnonzero(occurs)]

    truth, scores = truth[has_words], scores[has_words]
    predicted, ranks = predicted[has_words], ranks[has_words]
    n_true = truth.sum(axis=1)
    probabilities = np.maximum(scores / np.maximum(scores.sum(axis=1, keepdims=True), 1e-30), MIN_PROBABILITY)
    n_correct, n_wrong = (truth & predicted).sum(axis=1), (~truth & predicted).sum(axis=1)
    return WordMetrics(
        precision,
        recall,
        2 * precision * recall / (precision + recall or 1),
        int((hits > 0).sum()),
        float(np.mean(average_precisions)),
        float((-np.log(n_true) - (truth * np.log(probabilities)).sum(axis=1) / n_true).mean()),
        float((n_correct / n_true - n_wrong / np.maximum(truth.shape[1] - n_true, 1)).mean()),
        float(((truth & (ranks < n_true[:, None]) & (scores > 0)).sum(axis=1) / n_true).mean()),
    )


def region_metrics(pairs: Iterable[tuple[NamedRegions, NamedRegions]]) -> RegionMetrics:
    """Scores (true, predicted) pairs. A region is correct if its name is its commonest true label."""
    n_regions = correct_pixels = n_pixels = 0
    correct_regions: Counter[str] = Counter()
    true_words: set[str] = set()
    for true, predicted in pairs:
        (height, width), (mask_height, mask_width) = true.mask.shape, predicted.mask.shape
        centres = (
            (2 * np.arange(n) + 1) * m // (2 * n) for n, m in ((height, mask_height), (width, mask_width))
        )
        overlap = np.zeros((len(predicted.words), len(true.words)), int)
        np.add.at(overlap, (predicted.mask[np.ix_(*centres)], true.mask), 1)
        for name, row in zip(predicted.words, overlap.tolist(), strict=True):
            true_pixels: Counter[str] = Counter()
            for word, count in zip(true.words, row, strict=True):
                if word is not None and count:
                    true_pixels[word] += count
            true_words |= true_pixels.keys()
            n_regions += bool(true_pixels)
            n_pixels += true_pixels.total()
            if name is not None and name in true_pixels:
                correct_pixels += true_pixels[name]
                correct_regions[name] += true_pixels[name] == max(true_pixels.values())
    if not n_pixels:
        raise UnusableInputError("No photo has a named region to measure against.")
    return RegionMetrics(
        correct_regions.total() / n_regions,
        len(+correct_regions) / len(true_words),
        correct_pixels / n_pixels,
    )
