"""The config's keyword method, fitted to the archive when it is first needed."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from newsblaster.stages.context import RunContext
from newsblaster.store import annotations, photo_revisions
from newsblaster.store.photo_revisions import PhotoRevision
from pipeline.annotate import captions, methods
from pipeline.annotate.default.predictor import MAX_CAPTIONS, KeywordPredictor
from pipeline.annotate.default.scoring import KeywordCorrection
from pipeline.annotate.default.vocabulary import SYNONYMS, filter_visible
from pipeline.annotate.records import Annotation, Annotator, CaptionTerms
from pipeline.encoders import Matrix
from pipeline.errors import UnusableInputError
from pipeline.images import open_image

# A classic method knows nothing until it is taught, and keeps no features from one run to the next.
FEWEST_FOR_CLASSIC = 20
MAX_CLASSIC_TRAINING_PHOTOS = 500


class ArchiveAnnotator:
    def __init__(self, context: RunContext, corrections: Mapping[tuple[str, str], bool]) -> None:
        self._work, self._archive, self._settings = context, context.archive, context.config.keywords
        self._corrections = corrections
        self.wording = lru_cache(MAX_CLASSIC_TRAINING_PHOTOS)(captions.parse_caption)

    def can_read(self, photo: PhotoRevision) -> bool:
        try:
            open_image(self._archive.thumbnail(photo.file, "small"), 1)
        except UnusableInputError:
            return False
        return True

    def annotate(self, photos: Sequence[PhotoRevision]) -> list[Annotation]:
        paths = self._paths(photo.file for photo in photos)
        if self._classic is None:
            return list(self._default.annotate(paths, [self.wording(photo.caption) for photo in photos]))
        found = list(methods.annotate_photos(self._classic, paths))
        self._work.encoders.photos(paths)  # searching relies on an annotated photo having its vector
        return found

    def keywords_from_vectors(self, photos: Collection[str]) -> dict[str, dict[str, float]]:
        """Nothing under a classic method, which would have to look at each photo again."""
        if self._settings.is_classic or not (vectors := self._vectors(photos)):
            return {}
        found = self._default.predict_keywords(np.array(list(vectors.values())), self._wordings(vectors))
        return {photo: dict(keywords) for photo, keywords in zip(vectors, found, strict=True)}

    def captioned_photos(self, most: int) -> dict[Path, CaptionTerms]:
        """The latest, each with its caption's words for what can be seen, after the editor's corrections."""
        archive, taught = self._archive, dict[Path, CaptionTerms]()
        latest = photo_revisions.get_current(
            archive, photo_revisions.get_latest_photos(archive, MAX_CAPTIONS)
        )
        photos = [photo for photo in latest if photo.caption][:most]
        said = {word for photo in photos for word in self.wording(photo.caption).words}
        allowed = {*SYNONYMS, *filter_visible(sorted(said - SYNONYMS.keys()), self._work.encoders)}
        for photo in photos:
            wording = self.wording(photo.caption)
            shows = {word: word in allowed for word in wording.words}
            shows |= {
                w: seen for (p, w), seen in self._corrections.items() if p == photo.photo and w in allowed
            }
            if (words := tuple(word for word in shows if shows[word])) and self.can_read(photo):
                taught[archive.thumbnail(photo.file, "small")] = CaptionTerms(words, wording.relations)
        return taught

    @cached_property
    def _default(self) -> KeywordPredictor:
        captioned = self._vectors(annotations.get_latest_captioned(self._archive, MAX_CAPTIONS))
        corrected = self._vectors({photo for photo, _ in self._corrections})
        corrections = [
            KeywordCorrection(corrected[photo], word, is_seen)
            for (photo, word), is_seen in self._corrections.items()
            if photo in corrected
        ]
        options = {} if self._settings.is_classic else self._settings.options
        return KeywordPredictor(
            self._work.encoders,
            np.array(list(captioned.values())),
            self._wordings(captioned),
            corrections,
            **{name: float(value) for name, value in options.items()},
        )

    @cached_property
    def _classic(self) -> Annotator | None:
        """None under the default method, which also stands in while there are too few captions."""
        context, settings = self._work, self._settings
        if not settings.is_classic:
            return None
        method = methods.build_annotator(
            settings.method, context.encoders, context.progress, settings.options
        )
        taught = self.captioned_photos(MAX_CLASSIC_TRAINING_PHOTOS)
        return method.fit(list(taught), list(taught.values())) if len(taught) >= FEWEST_FOR_CLASSIC else None

    def _vectors(self, photos: Collection[str]) -> dict[str, Matrix]:
        files = annotations.get_annotated_files(self._archive, photos)
        return dict(zip(files, self._work.encoders.photos(self._paths(files.values())), strict=True))

    def _wordings(self, photos: Iterable[str]) -> list[CaptionTerms]:
        return [annotations.get_caption_terms(self._archive, photo) for photo in photos]

    def _paths(self, files: Iterable[str]) -> list[Path]:
        return [self._archive.thumbnail(file, "small") for file in files]
