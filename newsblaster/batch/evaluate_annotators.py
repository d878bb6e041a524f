"""Compares annotation methods."""

import time
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from newsblaster.batch.annotate import AnnotatorSpec, parse_annotator_spec
from newsblaster.batch.masks import read_true_regions
from newsblaster.batch.tagged_photos import TaggedPhoto
from newsblaster.errors import InputError
from pipeline.annotate.methods import DEFAULT_METHOD, METHOD_NAMES
from pipeline.annotate.metrics import region_metrics, word_metrics
from pipeline.annotate.records import Annotator, NamedRegions, label_matrix
from pipeline.encoders import Encoders
from pipeline.progress import Progress

TEST_SHARE = 1 / 5  # one split and no cross-validation, since a classic method can take minutes to train

Measures = dict[str, float]


def parse_annotator_specs(
    names: Sequence[str] | None, features: str | None, options: Sequence[str] | None
) -> list[AnnotatorSpec]:
    """Returns the named methods, or all if none is named. `features` applies to the classic ones."""
    methods = dict.fromkeys(parse_annotator_spec(name, None, None).method for name in names or METHOD_NAMES)
    return [
        parse_annotator_spec(name, None if name == DEFAULT_METHOD else features, options) for name in methods
    ]


def split_train_test(photos: Sequence[TaggedPhoto]) -> tuple[list[TaggedPhoto], list[TaggedPhoto]]:
    """Returns the photos to train on, and the photos to test on."""
    if len(photos) < 2:
        raise InputError("Comparing methods takes at least two photos with words.")
    shuffled = [photos[n] for n in np.random.default_rng(0).permutation(len(photos))]
    tested = max(1, round(len(photos) * TEST_SHARE))
    return shuffled[tested:], shuffled[:tested]


def compare_annotators(
    specs: Sequence[AnnotatorSpec],
    training: Sequence[TaggedPhoto],
    test: Sequence[TaggedPhoto],
    encoders: Encoders,
    progress: Progress,
) -> dict[str, Measures]:
    masked = [
        (photo.image, _casefolded(true))
        for photo in test
        if photo.row and (true := read_true_regions(photo.row))
    ]
    reports: dict[str, Measures] = {}
    for spec in specs:
        progress("Comparing methods", len(reports), len(specs))
        start = time.perf_counter()
        annotator = spec.fit(training, encoders, progress)
        region_scores = {}
        if masked:
            named = map(_casefolded, annotator.name_regions([image for image, _ in masked]))
            measures = region_metrics(zip((true for _, true in masked), named, strict=True))
            region_scores = {f"region_{name}": value for name, value in measures._asdict().items()}
        word_scores = _word_measures(annotator, test)
        seconds = round(time.perf_counter() - start, 1)
        reports[spec.method] = {"tested": len(test), **word_scores, **region_scores, "seconds": seconds}
    progress("Comparing methods", len(specs), len(specs))
    return reports


def _word_measures(annotator: Annotator, test: Sequence[TaggedPhoto]) -> Measures:
    all_terms, known = [photo.terms for photo in test], annotator.words_.tolist()
    unknown = sorted({word for terms in all_terms for word in terms.words}.difference(known))
    scores = np.pad(annotator.predict_proba([photo.image for photo in test]), ((0, 0), (0, len(unknown))))
    return word_metrics(label_matrix(all_terms, known + unknown), scores)._asdict()


def _casefolded(regions: NamedRegions) -> NamedRegions:
    return replace(regions, words=tuple(word and word.casefold() for word in regions.words))
