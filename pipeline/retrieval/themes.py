"""An edition's photos in groups that look alike and are spoken of alike."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import average, fcluster
from scipy.spatial.distance import squareform

from pipeline.annotate.records import Keyword, Wording, mentions
from pipeline.encoders import Matrix, unit

PIXEL_WEIGHT, KEYWORD_WEIGHT, CAPTION_WEIGHT = 0.5, 0.25, 0.25
LEAST_LIKENESS = 0.15  # the mean among a theme's photos, where 0 is that of any two in the edition
FEWEST_PHOTOS = 3
MOST_THEMES = 24
NAME_WORDS = 3
LEAD_SHARE, NAME_SHARE = 0.4, 0.25  # of a theme's photos, for the first word of its name and for the others
MOST_PHOTOS = 4000  # clustering takes the square of their number; the rest are left out


class Theme(NamedTuple):
    name: str
    words: tuple[str, ...]
    photos: list[int]  # the most typical first


def themes(pixels: Matrix, captions: Matrix | None, keywords: Sequence[Sequence[Keyword]]) -> list[Theme]:
    """The largest first. A photo that fits none is left out, as is a group that no keyword describes."""
    said = [Wording(tuple(word for word, _ in found)) for found in keywords[:MOST_PHOTOS]]
    if len(said) < 2 * FEWEST_PHOTOS:
        return []
    overall = Counter(word for wording in said for word in wording.words)
    views = [
        (PIXEL_WEIGHT, pixels),
        (KEYWORD_WEIGHT, mentions(said, list(overall))),
        (CAPTION_WEIGHT, captions),
    ]
    points = unit(
        np.hstack([weight**0.5 * _centred(view[: len(said)]) for weight, view in views if view is not None])
    )

    named: dict[frozenset[str], tuple[tuple[str, ...], list[int]]] = {}
    for group in _groups(points):
        if words := _telling([said[n] for n in group], overall, len(said)):
            named.setdefault(frozenset(words), (words, []))[1].extend(group)
    found = [
        Theme(", ".join(words).capitalize(), words, _by_typicality(group, points))
        for words, group in named.values()
    ]
    return sorted(found, key=lambda theme: (-len(theme.photos), theme.name))[:MOST_THEMES]


def _centred(view: NDArray[Any]) -> Matrix:
    """Rows of zeros, which stand for nothing known, stay zeros."""
    rows, known = np.asarray(view, np.float32), view.any(axis=1, keepdims=True)
    return unit((rows - rows.sum(axis=0) / max(int(known.sum()), 1)) * known)


def _groups(points: Matrix) -> Iterator[list[int]]:
    distances = squareform(np.maximum(1 - points @ points.T, 0), checks=False)
    labels = fcluster(average(distances), 1 - LEAST_LIKENESS, "distance")
    for label in np.flatnonzero(np.bincount(labels) >= FEWEST_PHOTOS):
        yield np.flatnonzero(labels == label).tolist()


def _telling(said: list[Wording], overall: Counter[str], total: int) -> tuple[str, ...]:
    """Words that many of the group's photos have, and few others."""
    counts = Counter(word for wording in said for word in wording.words)
    if max(counts.values(), default=0) < LEAD_SHARE * len(said):
        return ()
    frequent = [word for word, count in counts.items() if count >= max(2, NAME_SHARE * len(said))]
    frequent.sort(key=lambda word: (-counts[word] * np.log1p(total / overall[word]), word))
    return tuple(frequent[:NAME_WORDS])


def _by_typicality(group: list[int], points: Matrix) -> list[int]:
    return [group[n] for n in np.argsort(-points[group] @ points[group].sum(axis=0), kind="stable")]
