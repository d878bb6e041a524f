"""The annotation methods, by the names that the config and the command line use."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from pipeline.annotate.records import KEYWORDS_PER_PHOTO, Annotation, Annotator, Keyword
from pipeline.encoders import Encoders
from pipeline.errors import UnusableInputError
from pipeline.progress import Progress, silent

DEFAULT_METHOD = "default"
METHOD_NAMES = (
    *(DEFAULT_METHOD, "co-occurrence", "translation", "aspect", "mom-lda", "crm", "mbrm", "one-vs-all"),
    *("mix-hier", "beyond-nouns"),
)


def build_annotator(
    name: str, encoders: Encoders, progress: Progress = silent, options: Mapping[str, object] | None = None
) -> Annotator:
    """Returns the method's estimator, unfitted. It is imported here, so that `METHOD_NAMES` loads quickly."""
    if name not in METHOD_NAMES:
        raise UnusableInputError(f"There is no method {name!r}. Choose from: {', '.join(METHOD_NAMES)}.")
    if name == DEFAULT_METHOD:
        from pipeline.annotate.default.estimator import DefaultAnnotator

        return DefaultAnnotator(encoders, progress).set_params(**options or {})
    from pipeline.annotate.classic import ESTIMATORS

    return ESTIMATORS[name](encoders, progress).set_params(**options or {})


def predict_keywords(annotator: Annotator, paths: Sequence[Path]) -> list[list[Keyword]]:
    return [
        [
            Keyword(str(annotator.words_[n]), float(row[n]))
            for n in np.argsort(-row, kind="stable")[:KEYWORDS_PER_PHOTO]
        ]
        for row in annotator.predict_proba(paths)
    ]


def annotate_photos(annotator: Annotator, paths: Sequence[Path]) -> Iterator[Annotation]:
    # Regions come first, since that pass leaves the photos' vectors in the cache.
    regions = annotator.name_regions(paths)
    return map(Annotation, predict_keywords(annotator, paths), regions)
