"""Gives new photos their keywords and named regions, in the one pass that also encodes them."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from newsblaster.config import Config
from newsblaster.stages.batches import in_batches
from newsblaster.stages.work import Work
from newsblaster.store import annotations, editions, keywords, revisions
from newsblaster.store.photos import DAMAGED
from newsblaster.store.revisions import Revision
from pipeline.files import content_key

if TYPE_CHECKING:
    from newsblaster.stages.annotators import Annotators

BATCH = 64
LATELY = 3000  # the photos that are looked at again after a correction


def annotate_photos(work: Work) -> None:
    archive, config = work.archive, work.config
    if not config.sees:
        return
    model = image_model_name(config)
    recipe = content_key(repr((model, config.keywords)).encode())[:12]
    if annotations.standing(archive).recipe != recipe:
        annotations.begin_anew(archive, model, recipe)
    standing, corrections = annotations.standing(archive), keywords.corrections(archive)
    due = revisions.between(archive, standing.through, revisions.last(archive))
    said = {(*about, visible) for about, visible in corrections.items()}
    corrected = {word for _, word, _ in said ^ standing.corrections}
    if not (due or corrected or editions.uncomposed(archive)):
        return
    from newsblaster.stages.annotators import Annotators
    from newsblaster.stages.selections import select_photos

    annotators = Annotators(work, corrections)
    for batch in in_batches(list(due), BATCH, "Finding keywords", work.progress):
        _annotate(work, annotators, revisions.of(archive, batch), due[batch[-1]])
    if corrected:
        # Fitted anew, since corrected photos may only now have their vectors.
        revised = _reconsidered(work, Annotators(work, corrections), corrected)
        with archive.transaction():
            for photo, found in revised.items():
                annotations.save_keywords(archive, photo, found)
            annotations.note_learned(archive, said)
    select_photos(work)


def image_model_name(config: Config) -> str:
    """A folder is known by its weights, which takes the encoders' imports."""
    if not isinstance(folder := config.image_model, Path):
        return config.models.image
    from pipeline.encoders.repository import Repository

    return Repository(folder).stamp


def _annotate(work: Work, annotators: "Annotators", batch: Sequence[Revision], through: int) -> None:
    """A photo whose captions alone have changed is not looked at again."""
    archive = work.archive
    seen = annotations.seen(archive, [photo.photo for photo in batch])
    unseen = [photo for photo in batch if photo.photo not in seen]
    readable = [photo for photo in unseen if annotators.can_read(photo)]
    found = annotators.annotate(readable) if readable else []
    wordings = {photo.photo: annotators.wording(photo.caption) for photo in batch if photo.caption}
    with archive.transaction():
        for photo, annotation in zip(readable, found, strict=True):
            annotations.save(archive, photo, annotation)
        for photo in batch:
            annotations.save_wording(archive, photo.photo, wordings.get(photo.photo))
        for photo in set(unseen) - set(readable):
            _set_aside(work, photo)
        annotations.advance(archive, through)


def _set_aside(work: Work, photo: Revision) -> None:
    """Later stages, and the site, do without a thumbnail that is missing."""
    if (thumbnail := work.archive.thumbnail(photo.file, "small")).exists():
        (work.archive.folder / DAMAGED).mkdir(exist_ok=True)
        thumbnail.replace(work.archive.folder / DAMAGED / thumbnail.name)
    annotations.forget(work.archive, photo.photo)
    work.account.skipped["photos: a thumbnail that is missing or damaged"] += 1


def _reconsidered(work: Work, annotators: "Annotators", words: set[str]) -> dict[str, Mapping[str, float]]:
    """Only corrected words come or go. The others keep their regions, and their pages stay."""
    archive, revised = work.archive, dict[str, Mapping[str, float]]()
    once_corrected = (photo for photo, _, _ in annotations.standing(archive).corrections)
    photos = [*revisions.latest(archive, LATELY), *once_corrected]
    for photo, fresh in annotators.keywords_from_vectors(photos).items():
        old = annotations.keywords_of(archive, photo)
        new = {w: c for w, c in old.items() if w not in words} | {
            w: c for w, c in fresh.items() if w in words
        }
        if new.keys() != old.keys():
            revised[photo] = new
    return revised
