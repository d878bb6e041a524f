"""Tries annotating methods side by side."""

import time
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from newsblaster.errors import InputError
from newsblaster.files.annotation import Choice, choice_of
from newsblaster.files.keywords import WordedPhoto
from newsblaster.files.masks import regions_in
from pipeline.annotate.measures import region_measures, word_measures
from pipeline.annotate.methods import DEFAULT_METHOD, METHOD_NAMES
from pipeline.annotate.records import Annotator, NamedRegions, mentions
from pipeline.encoders import Encoders
from pipeline.progress import Progress

HELD_OUT = 1 / 5  # once only, since a classic method can take minutes to train

Measures = dict[str, float]


def choices_of(
    names: Sequence[str] | None, features: str | None, options: Sequence[str] | None
) -> list[Choice]:
    """With no names, all methods. `features` are those of the classic ones."""
    methods = dict.fromkeys(choice_of(name, None, None).method for name in names or METHOD_NAMES)
    return [choice_of(name, None if name == DEFAULT_METHOD else features, options) for name in methods]


def held_out(photos: Sequence[WordedPhoto]) -> tuple[list[WordedPhoto], list[WordedPhoto]]:
    """Photos to learn from, and photos to test on."""
    if len(photos) < 2:
        raise InputError("Comparing methods takes at least two photos with words.")
    shuffled = [photos[n] for n in np.random.default_rng(0).permutation(len(photos))]
    tested = max(1, round(len(photos) * HELD_OUT))
    return shuffled[tested:], shuffled[:tested]


def compare_annotators(
    choices: Sequence[Choice],
    training: Sequence[WordedPhoto],
    test: Sequence[WordedPhoto],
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
            measures = region_measures(zip((true for _, true in masked), named, strict=True))
            of_regions = {f"region_{name}": value for name, value in measures._asdict().items()}
        of_words = _word_measures(annotator, test)
        seconds = round(time.perf_counter() - start, 1)
        reports[choice.method] = {"tested": len(test), **of_words, **of_regions, "seconds": seconds}
    progress("Comparing methods", len(choices), len(choices))
    return reports


def _word_measures(annotator: Annotator, test: Sequence[WordedPhoto]) -> Measures:
    wordings, known = [photo.wording for photo in test], annotator.words_.tolist()
    unknown = sorted({word for wording in wordings for word in wording.words}.difference(known))
    scores = np.pad(annotator.predict_proba([photo.image for photo in test]), ((0, 0), (0, len(unknown))))
    return word_measures(mentions(wordings, known + unknown), scores)._asdict()


def _folded(regions: NamedRegions) -> NamedRegions:
    return replace(regions, words=tuple(word and word.casefold() for word in regions.words))
