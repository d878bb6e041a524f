"""Gives new photos their keywords and named regions, in the one pass that also encodes them."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from newsblaster.batching import in_batches
from newsblaster.encoders import image_model_name
from newsblaster.stages.context import RunContext
from newsblaster.store import annotations, editions, keywords, photo_revisions
from newsblaster.store.photo_revisions import PhotoRevision
from newsblaster.store.photos import DAMAGED_FOLDER
from pipeline.files import content_key

if TYPE_CHECKING:
    from newsblaster.stages.archive_annotator import ArchiveAnnotator

BATCH = 64
LATELY = 3000  # the photos that are looked at again after a correction


def annotate_photos(context: RunContext) -> None:
    archive, config = context.archive, context.config
    if not config.has_image_model:
        return
    model = image_model_name(config)
    recipe = content_key(repr((model, config.keywords)).encode())[:12]
    if annotations.get_state(archive).settings_key != recipe:
        annotations.reset_state(archive, model, recipe)
    standing, corrections = annotations.get_state(archive), keywords.get_corrections(archive)
    due = photo_revisions.get_between(
        archive, standing.last_revision, photo_revisions.get_last_number(archive)
    )
    said = {(*about, visible) for about, visible in corrections.items()}
    corrected = {word for _, word, _ in said ^ standing.corrections}
    if not (due or corrected or editions.get_uncomposed(archive)):
        return
    from newsblaster.stages.archive_annotator import ArchiveAnnotator
    from newsblaster.stages.select_photos import select_photos

    annotators = ArchiveAnnotator(context, corrections)
    for batch in in_batches(list(due), BATCH, "Finding keywords", context.progress):
        _annotate(context, annotators, photo_revisions.get_current(archive, batch), due[batch[-1]])
    if corrected:
        # Fitted anew, since corrected photos may only now have their vectors.
        revised = _reconsidered(context, ArchiveAnnotator(context, corrections), corrected)
        with archive.transaction():
            for photo, found in revised.items():
                annotations.save_keywords(archive, photo, found)
            annotations.set_learned_corrections(archive, said)
    select_photos(context)


def _annotate(
    context: RunContext, annotators: "ArchiveAnnotator", batch: Sequence[PhotoRevision], through: int
) -> None:
    """A photo whose captions alone have changed is not looked at again."""
    archive = context.archive
    seen = annotations.get_annotated_files(archive, [photo.photo for photo in batch])
    unseen = [photo for photo in batch if photo.photo not in seen]
    readable = [photo for photo in unseen if annotators.can_read(photo)]
    found = annotators.annotate(readable) if readable else []
    wordings = {photo.photo: annotators.wording(photo.caption) for photo in batch if photo.caption}
    with archive.transaction():
        for photo, annotation in zip(readable, found, strict=True):
            annotations.save(archive, photo, annotation)
        for photo in batch:
            annotations.save_caption_terms(archive, photo.photo, wordings.get(photo.photo))
        for photo in set(unseen) - set(readable):
            _set_aside(context, photo)
        annotations.set_last_revision(archive, through)


def _set_aside(context: RunContext, photo: PhotoRevision) -> None:
    """Later stages, and the site, do without a thumbnail that is missing."""
    if (thumbnail := context.archive.thumbnail(photo.file, "small")).exists():
        (context.archive.folder / DAMAGED_FOLDER).mkdir(exist_ok=True)
        thumbnail.replace(context.archive.folder / DAMAGED_FOLDER / thumbnail.name)
    annotations.delete(context.archive, photo.photo)
    context.stats.skipped["photos: a thumbnail that is missing or damaged"] += 1


def _reconsidered(
    context: RunContext, annotators: "ArchiveAnnotator", words: set[str]
) -> dict[str, Mapping[str, float]]:
    """Only corrected words come or go. The others keep their regions, and their pages stay."""
    archive, revised = context.archive, dict[str, Mapping[str, float]]()
    once_corrected = (photo for photo, _, _ in annotations.get_state(archive).corrections)
    photos = [*photo_revisions.get_latest_photos(archive, LATELY), *once_corrected]
    for photo, fresh in annotators.keywords_from_vectors(photos).items():
        old = annotations.get_keywords(archive, photo)
        new = {w: c for w, c in old.items() if w not in words} | {
            w: c for w, c in fresh.items() if w in words
        }
        if new.keys() != old.keys():
            revised[photo] = new
    return revised
