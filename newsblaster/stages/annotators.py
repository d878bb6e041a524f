"""The config's keyword method, fitted to the archive when it is first needed."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from newsblaster.stages.annotation import is_readable
from newsblaster.stages.work import Work
from newsblaster.store import annotations, revisions
from newsblaster.store.revisions import Revision
from pipeline.annotate import captions, methods
from pipeline.annotate.default.keyworder import MOST_CAPTIONS, Correction, Keyworder
from pipeline.annotate.records import Annotation, Annotator, Wording
from pipeline.encoders.vectors import Matrix

# A classic method knows nothing until it is taught, and keeps no features from one run to the next.
FEWEST_FOR_CLASSIC = 20
MOST_FOR_CLASSIC = 500


class Annotators:
    def __init__(self, work: Work, corrections: Mapping[tuple[str, str], bool]) -> None:
        self._work, self._archive, self._settings = work, work.archive, work.config.keywords
        self._corrections = corrections
        self.wording = lru_cache(MOST_FOR_CLASSIC)(captions.wording)

    def annotate(self, photos: Sequence[Revision]) -> list[Annotation]:
        paths = self._paths([photo.file for photo in photos])
        if self._classic is None:
            return list(self._default.annotate(paths, [self.wording(photo.caption) for photo in photos]))
        found = list(methods.annotations(self._classic, paths))
        self._work.encoders.photos(paths)  # searching relies on an annotated photo having its vector
        return found

    def keywords_from_vectors(self, photos: Collection[str]) -> dict[str, dict[str, float]]:
        """Nothing under a classic method, which would have to look at each photo again."""
        if self._settings.is_classic or not (vectors := self._vectors(photos)):
            return {}
        found = self._default.keywords(np.array(list(vectors.values())))
        return {photo: dict(keywords) for photo, keywords in zip(vectors, found, strict=True)}

    @cached_property
    def _default(self) -> Keyworder:
        wordings = annotations.latest_wordings(self._archive, MOST_CAPTIONS)
        captioned = self._vectors(wordings)
        corrected = self._vectors({photo for photo, _ in self._corrections})
        corrections = [
            Correction(corrected[photo], word, visible)
            for (photo, word), visible in self._corrections.items()
            if photo in corrected
        ]
        vectors = np.array(list(captioned.values()))
        said = [wordings[photo] for photo in captioned]
        options = (
            {} if self._settings.is_classic else {k: float(v) for k, v in self._settings.options.items()}
        )
        return Keyworder(self._work.encoders, vectors, said, corrections, **options)

    @cached_property
    def _classic(self) -> Annotator | None:
        """None under the default method, which also stands in while there are too few captions."""
        work, settings = self._work, self._settings
        if not settings.is_classic:
            return None
        method = methods.build(settings.method, work.encoders, work.progress, settings.options)
        latest = revisions.of(self._archive, revisions.latest(self._archive, MOST_CAPTIONS))
        captioned = [photo for photo in latest if photo.caption][:MOST_FOR_CLASSIC]
        taught = {p.file: w for p in captioned if (w := self._corrected(p)).words and is_readable(work, p)}
        if len(taught) < FEWEST_FOR_CLASSIC:
            return None
        return method.fit(self._paths(taught), list(taught.values()))

    def _corrected(self, photo: Revision) -> Wording:
        wording = self.wording(photo.caption)
        said = {word: visible for (item, word), visible in self._corrections.items() if item == photo.photo}
        words = dict.fromkeys(wording.words, True) | said
        return Wording(tuple(word for word, visible in words.items() if visible), wording.relations)

    def _vectors(self, photos: Collection[str]) -> dict[str, Matrix]:
        files = annotations.seen(self._archive, photos)
        return dict(zip(files, self._work.encoders.photos(self._paths(files.values())), strict=True))

    def _paths(self, files: Collection[str]) -> list[Path]:
        return [self._archive.thumbnail(file, "small") for file in files]
