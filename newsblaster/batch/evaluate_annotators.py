"""Tries annotating methods side by side."""

import time
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from newsblaster.batch.annotate import AnnotatorSpec, parse_annotator_spec
from newsblaster.batch.masks import regions_in
from newsblaster.batch.tagged_photos import TaggedPhoto
from newsblaster.errors import InputError
from pipeline.annotate.methods import DEFAULT_METHOD, METHOD_NAMES
from pipeline.annotate.metrics import region_metrics, word_metrics
from pipeline.annotate.records import Annotator, NamedRegions, label_matrix
from pipeline.encoders import Encoders
from pipeline.progress import Progress

HELD_OUT = 1 / 5  # once only, since a classic method can take minutes to train

Measures = dict[str, float]


def choices_of(
    names: Sequence[str] | None, features: str | None, options: Sequence[str] | None
) -> list[AnnotatorSpec]:
    """With no names, all methods. `features` are those of the classic ones."""
    methods = dict.fromkeys(parse_annotator_spec(name, None, None).method for name in names or METHOD_NAMES)
    return [
        parse_annotator_spec(name, None if name == DEFAULT_METHOD else features, options) for name in methods
    ]


def held_out(photos: Sequence[TaggedPhoto]) -> tuple[list[TaggedPhoto], list[TaggedPhoto]]:
    """Photos to learn from, and photos to test on."""
    if len(photos) < 2:
        raise InputError("Comparing methods takes at least two photos with words.")
    shuffled = [photos[n] for n in np.random.default_rng(0).permutation(len(photos))]
    tested = max(1, round(len(photos) * HELD_OUT))
    return shuffled[tested:], shuffled[:tested]


def compare_annotators(
    choices: Sequence[AnnotatorSpec],
    training: Sequence[TaggedPhoto],
    test: Sequence[TaggedPhoto],
    encoders: Encoders,
    progress: Progress,
) -> dict[str, Measures]:
    masked = [(photo.image, _folded(true)) for photo in test if photo.row and (true := regions_in(photo.row))]
    reports: dict[str, Measures] = {}
    for choice in choices:
        progress("Comparing methods", len(reports), len(choices))
        start = time.perf_counter()
        annotator = choice.fit(training, encoders, progress)
        of_regions = {}
        if masked:
            named = map(_folded, annotator.name_regions([image for image, _ in masked]))
            measures = region_metrics(zip((true for _, true in masked), named, strict=True))
            of_regions = {f"region_{name}": value for name, value in measures._asdict().items()}
        of_words = _word_measures(annotator, test)
        seconds = round(time.perf_counter() - start, 1)
        reports[choice.method] = {"tested": len(test), **of_words, **of_regions, "seconds": seconds}
    progress("Comparing methods", len(choices), len(choices))
    return reports


def _word_measures(annotator: Annotator, test: Sequence[TaggedPhoto]) -> Measures:
    wordings, known = [photo.wording for photo in test], annotator.words_.tolist()
    unknown = sorted({word for wording in wordings for word in wording.words}.difference(known))
    scores = np.pad(annotator.predict_proba([photo.image for photo in test]), ((0, 0), (0, len(unknown))))
    return word_metrics(label_matrix(wordings, known + unknown), scores)._asdict()


def _folded(regions: NamedRegions) -> NamedRegions:
    return replace(regions, words=tuple(word and word.casefold() for word in regions.words))
