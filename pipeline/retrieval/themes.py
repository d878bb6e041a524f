"""Groups an edition's photos into themes, by their images, keywords and captions."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import average, fcluster
from scipy.spatial.distance import squareform

from pipeline.annotate.records import CaptionTerms, Keyword, label_matrix
from pipeline.encoders import Matrix, l2_normalize

IMAGE_WEIGHT, KEYWORD_WEIGHT, CAPTION_WEIGHT = 0.5, 0.25, 0.25
# This is the mean within a theme, where 0 is that of any two photos in the edition.
MIN_SIMILARITY = 0.15
MIN_THEME_PHOTOS = 3
MAX_THEMES = 24
MAX_NAME_WORDS = 3
MAX_PHOTOS = 4000  # Grouping takes quadratic time, so further photos are left out.


class Theme(NamedTuple):
    name: str
    words: tuple[str, ...]
    photos: list[int]  # the most typical first


def find_themes(
    image_vectors: Matrix, caption_vectors: Matrix | None, keywords: Sequence[Sequence[Keyword]]
) -> list[Theme]:
    """Returns themes, largest first. It omits photos that fit none, and groups that no keyword describes."""
    photo_terms = [CaptionTerms(tuple(word for word, _ in row)) for row in keywords[:MAX_PHOTOS]]
    if len(photo_terms) < 2 * MIN_THEME_PHOTOS:
        return []
    overall_counts = Counter(word for terms in photo_terms for word in terms.words)
    modalities = [
        (IMAGE_WEIGHT, image_vectors),
        (KEYWORD_WEIGHT, label_matrix(photo_terms, list(overall_counts))),
        (CAPTION_WEIGHT, caption_vectors),
    ]
    blocks = [
        weight**0.5 * _centre(vectors[: len(photo_terms)])
        for weight, vectors in modalities
        if vectors is not None
    ]
    points = l2_normalize(np.hstack(blocks))

    by_name: dict[frozenset[str], tuple[tuple[str, ...], list[int]]] = {}
    for group in _find_groups(points):
        if words := _distinctive_words([photo_terms[n] for n in group], overall_counts, len(photo_terms)):
            by_name.setdefault(frozenset(words), (words, []))[1].extend(group)
    found = [
        Theme(", ".join(words).capitalize(), words, _sort_by_centrality(group, points))
        for words, group in by_name.values()
    ]
    return sorted(found, key=lambda theme: (-len(theme.photos), theme.name))[:MAX_THEMES]


def _centre(vectors: NDArray[Any]) -> Matrix:
    """Centres and normalizes the rows. Rows of zeros stand for missing values, and stay zeros."""
    rows, known = np.asarray(vectors, np.float32), vectors.any(axis=1, keepdims=True)
    return l2_normalize((rows - rows.sum(axis=0) / max(int(known.sum()), 1)) * known)


def _find_groups(points: Matrix) -> Iterator[list[int]]:
    distances = squareform(np.maximum(1 - points @ points.T, 0), checks=False)
    labels = fcluster(average(distances), 1 - MIN_SIMILARITY, "distance")
    for label in np.flatnonzero(np.bincount(labels) >= MIN_THEME_PHOTOS):
        yield np.flatnonzero(labels == label).tolist()


def _distinctive_words(
    photo_terms: list[CaptionTerms], overall_counts: Counter[str], total: int
) -> tuple[str, ...]:
    """Returns the words that most of the group's photos have, with those that few other photos have first."""
    counts = Counter(word for terms in photo_terms for word in terms.words)
    frequent = [word for word, count in counts.items() if 2 * count > len(photo_terms)]
    frequent.sort(key=lambda word: (-counts[word] * np.log1p(total / overall_counts[word]), word))
    return tuple(frequent[:MAX_NAME_WORDS])


def _sort_by_centrality(group: list[int], points: Matrix) -> list[int]:
    return [group[n] for n in np.argsort(-points[group] @ points[group].sum(axis=0), kind="stable")]
