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

# A classic method needs training photos, and computes their features again in every run.
MIN_CLASSIC_TRAINING_PHOTOS = 20
MAX_CLASSIC_TRAINING_PHOTOS = 500


class ArchiveAnnotator:
    def __init__(self, context: RunContext, corrections: Mapping[tuple[str, str], bool]) -> None:
        self._context, self._archive, self._settings = context, context.archive, context.config.keywords
        self._corrections = corrections
        self.parse_caption = lru_cache(MAX_CLASSIC_TRAINING_PHOTOS)(captions.parse_caption)

    def can_read(self, photo: PhotoRevision) -> bool:
        try:
            open_image(self._archive.thumbnail(photo.file, "small"), 1)
        except UnusableInputError:
            return False
        return True

    def annotate(self, photos: Sequence[PhotoRevision]) -> list[Annotation]:
        paths = self._paths(photo.file for photo in photos)
        if self._classic is None:
            return list(
                self._default.annotate(paths, [self.parse_caption(photo.caption) for photo in photos])
            )
        found = list(methods.annotate_photos(self._classic, paths))
        self._context.encoders.photos(paths)  # searching relies on an annotated photo having its vector
        return found

    def keywords_from_vectors(self, photos: Collection[str]) -> dict[str, dict[str, float]]:
        """Predicts keywords from stored vectors. A classic method needs the pixels, so it predicts none."""
        if self._settings.is_classic or not (vectors := self._vectors(photos)):
            return {}
        found = self._default.predict_keywords(np.array(list(vectors.values())), self._stored_terms(vectors))
        return {photo: dict(keywords) for photo, keywords in zip(vectors, found, strict=True)}

    def captioned_photos(self, limit: int) -> dict[Path, CaptionTerms]:
        """Returns the latest captioned photos with their visible terms, after the editor's corrections."""
        archive, examples = self._archive, dict[Path, CaptionTerms]()
        latest = photo_revisions.get_current(
            archive, photo_revisions.get_latest_photos(archive, MAX_CAPTIONS)
        )
        photos = [photo for photo in latest if photo.caption][:limit]
        mentioned = {word for photo in photos for word in self.parse_caption(photo.caption).words}
        allowed = {*SYNONYMS, *filter_visible(sorted(mentioned - SYNONYMS.keys()), self._context.encoders)}
        for photo in photos:
            terms = self.parse_caption(photo.caption)
            visible = {word: word in allowed for word in terms.words}
            visible |= {
                w: shown for (p, w), shown in self._corrections.items() if p == photo.photo and w in allowed
            }
            if (words := tuple(word for word in visible if visible[word])) and self.can_read(photo):
                examples[archive.thumbnail(photo.file, "small")] = CaptionTerms(words, terms.relations)
        return examples

    @cached_property
    def _default(self) -> KeywordPredictor:
        captioned = self._vectors(annotations.get_latest_captioned(self._archive, MAX_CAPTIONS))
        corrected = self._vectors({photo for photo, _ in self._corrections})
        corrections = [
            KeywordCorrection(corrected[photo], word, is_visible)
            for (photo, word), is_visible in self._corrections.items()
            if photo in corrected
        ]
        options = {} if self._settings.is_classic else self._settings.options
        return KeywordPredictor(
            self._context.encoders,
            np.array(list(captioned.values())),
            self._stored_terms(captioned),
            corrections,
            **{name: float(value) for name, value in options.items()},
        )

    @cached_property
    def _classic(self) -> Annotator | None:
        """The fitted classic annotator, or None if none is configured or there are too few captions."""
        context, settings = self._context, self._settings
        if not settings.is_classic:
            return None
        method = methods.build_annotator(
            settings.method, context.encoders, context.progress, settings.options
        )
        examples = self.captioned_photos(MAX_CLASSIC_TRAINING_PHOTOS)
        return (
            method.fit(list(examples), list(examples.values()))
            if len(examples) >= MIN_CLASSIC_TRAINING_PHOTOS
            else None
        )

    def _vectors(self, photos: Collection[str]) -> dict[str, Matrix]:
        files = annotations.get_annotated_files(self._archive, photos)
        return dict(zip(files, self._context.encoders.photos(self._paths(files.values())), strict=True))

    def _stored_terms(self, photos: Iterable[str]) -> list[CaptionTerms]:
        return [annotations.get_caption_terms(self._archive, photo) for photo in photos]

    def _paths(self, files: Iterable[str]) -> list[Path]:
        return [self._archive.thumbnail(file, "small") for file in files]
