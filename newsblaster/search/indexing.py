"""The index of the archive's photos. A search brings it up to date, so that no run pays for it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from filelock import FileLock

from newsblaster.batching import in_batches
from newsblaster.config import Config
from newsblaster.encoders import image_model_name, stored_encoders
from newsblaster.store import annotations, photo_revisions
from newsblaster.store.archive import Archive, snapshot
from pipeline.classify.default.multilingual import lacks_multilingual_model
from pipeline.encoders import Encoders
from pipeline.encoders.repository import ModelRepository
from pipeline.encoders.vectors import Matrix
from pipeline.files import content_key
from pipeline.progress import Progress
from pipeline.retrieval import PhotoIndex, encode_captions

FOLDER = "search"
BATCH_SIZE = 10_000


class IndexVersion(NamedTuple):
    """The state of the archive that an index reflects. Its text is the index's file name."""

    models: str
    last_revision: int
    photos: int  # the archive's count, which changes when a photo is removed

    def __str__(self) -> str:
        return f"{self.models}-{self.last_revision}-{self.photos}.index"


def load_photo_vectors(
    archive: Archive, encoders: Encoders, ids: Sequence[str]
) -> tuple[list[str], Matrix, Matrix]:
    """Returns the ids of the photos that can be ranked, with their image and caption vectors."""
    photos, captions, pixels = _load_photos(archive, encoders, ids)
    return photos, pixels, encode_captions(captions, encoders)[0]


def _load_photos(
    archive: Archive, encoders: Encoders, ids: Sequence[str]
) -> tuple[list[str], list[str], Matrix]:
    """Returns the ids, captions and image vectors of the photos that can be ranked."""
    photos = photo_revisions.get_current(archive, ids)
    if encoders.has_image_model:
        annotated = annotations.get_annotated_files(archive, ids)
        photos = [photo for photo in photos if photo.photo in annotated]
        pixels = encoders.photos([archive.thumbnail(photo.file, "small") for photo in photos])
    else:
        photos = [photo for photo in photos if photo.caption]
        pixels = np.empty((len(photos), 0), np.float32)
    return [photo.photo for photo in photos], [photo.caption for photo in photos], pixels


def build_index(archive: Archive, encoders: Encoders, ids: Sequence[str]) -> PhotoIndex | None:
    photos, captions, pixels = _load_photos(archive, encoders, ids)
    return (
        PhotoIndex.build(encoders, photos, pixels, *encode_captions(captions, encoders)) if photos else None
    )


def get_current_version(config: Config, archive: Archive) -> IndexVersion:
    """Returns the version of an up-to-date index. With an image model, only annotated photos count."""
    text = ModelRepository(config.text_model).stamp
    with snapshot(archive):
        state, last_revision, photos = (
            annotations.get_state(archive),
            photo_revisions.get_last_number(archive),
            photo_revisions.count(archive),
        )
    if config.image_model is None:
        return IndexVersion(content_key(text.encode()), last_revision, photos)
    is_same_model = state.model == image_model_name(config)
    return IndexVersion(
        content_key(f"{text} {state.settings_key}".encode()), state.last_revision * is_same_model, photos
    )


def delete_index(archive: Archive) -> None:
    """Deletes the index. The next search rebuilds it from the stored vectors."""
    if (folder := archive.folder / FOLDER).exists():
        with FileLock(folder / "lock"):
            for file in folder.glob("*.index"):
                file.unlink()


def update_index(
    config: Config, archive: Archive, version: IndexVersion, progress: Progress
) -> PhotoIndex | None:
    """Brings the index up to a version and returns it, or None if there is no photo to search."""
    folder = archive.folder / FOLDER
    folder.mkdir(exist_ok=True)
    encoders = stored_encoders(config, archive, progress)
    with FileLock(folder / "lock"):
        if (index := PhotoIndex.load(encoders, folder / str(version))) is not None:
            return index
        pieces, after = [], 0
        for file in folder.glob(f"{version.models}-*.index"):
            last_revision = int(file.name.split("-")[1])
            if (
                after < last_revision <= version.last_revision
                and (earlier := PhotoIndex.load(encoders, file)) is not None
            ):
                pieces, after = (
                    [earlier.subset(photo_revisions.get_latest_photos(archive, -1))],
                    last_revision,
                )
        pending = photo_revisions.get_between(archive, after, version.last_revision)
        for batch in in_batches(list(pending), BATCH_SIZE, "Indexing photos", progress):
            if (piece := build_index(archive, encoders, batch)) is not None:
                pieces.append(piece)
        index = PhotoIndex.merge(*pieces) if pieces else None
        if lacks_multilingual_model(encoders):  # a saved index would lack the foreign captions for good
            return index
        if index is not None:
            index.save(folder / str(version))
        for file in set(folder.glob("*.index")) - {folder / str(version)}:
            file.unlink()
        return index
