"""The index of the archive's photos. A search brings it up to date, so that no night pays for it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from filelock import FileLock

from newsblaster.config import Config
from newsblaster.stages.annotation import image_model_name
from newsblaster.stages.batches import in_batches
from newsblaster.store import annotations, revisions
from newsblaster.store.archive import Archive, file_of_thumbnail
from newsblaster.store.reading.snapshot import snapshot
from newsblaster.store.vectors import StoredVectors
from pipeline.encoders import Encoders
from pipeline.encoders.repository import Repository
from pipeline.encoders.vectors import Matrix
from pipeline.files import content_key
from pipeline.progress import Progress, silent
from pipeline.retrieval import PhotoIndex

FOLDER = "search"
AT_ONCE = 10_000


class Version(NamedTuple):
    """What an index holds. It is also the name of its file."""

    models: str
    through: int  # a photo revision
    photos: int  # in the archive, so that a removal shows

    def __str__(self) -> str:
        return f"{self.models}-{self.through}-{self.photos}.index"


class _Unkept:
    """What people search for is not stored."""

    def get(self, encoder: str, keys: Sequence[str]) -> dict[str, bytes]:
        return {}

    def put(self, encoder: str, vectors: Mapping[str, bytes]) -> None:
        pass


def query_encoders(config: Config, progress: Progress = silent) -> Encoders:
    return Encoders(config.text_model, config.image_model, _Unkept(), progress)


def stored_encoders(config: Config, archive: Archive, progress: Progress = silent) -> Encoders:
    return Encoders(
        config.text_model, config.image_model, StoredVectors(archive), progress, file_of_thumbnail
    )


def vectors_of(archive: Archive, encoders: Encoders, ids: Sequence[str]) -> tuple[list[str], Matrix, Matrix]:
    """The photos that can be ranked, with the vectors of their pixels and of their captions."""
    photos = revisions.of(archive, ids)
    if encoders.sees:
        seen = annotations.seen(archive, ids)
        photos = [photo for photo in photos if photo.photo in seen]
        pixels = encoders.photos([archive.thumbnail(photo.file, "small") for photo in photos])
    else:
        photos = [photo for photo in photos if photo.caption]
        pixels = np.empty((len(photos), 0), np.float32)
    captioned = [row for row, photo in enumerate(photos) if photo.caption]
    texts = encoders.texts([photos[row].caption for row in captioned] or [""])
    captions = np.zeros((len(photos), texts.shape[1]), np.float32)
    captions[captioned] = texts[: len(captioned)]
    return [photo.photo for photo in photos], pixels, captions


def index_of(archive: Archive, encoders: Encoders, ids: Sequence[str]) -> PhotoIndex | None:
    photos, pixels, captions = vectors_of(archive, encoders, ids)
    return PhotoIndex.of(encoders, photos, pixels, captions) if photos else None


def present_version(config: Config, archive: Archive) -> Version:
    """With an image model, a photo can be found once it is annotated."""
    text = Repository(config.text_model).stamp
    with snapshot(archive):
        standing, through, photos = (
            annotations.standing(archive),
            revisions.last(archive),
            revisions.count(archive),
        )
    if config.image_model is None:
        return Version(content_key(text.encode()), through, photos)
    is_begun = standing.model == image_model_name(config)
    return Version(content_key(f"{text} {standing.recipe}".encode()), standing.through * is_begun, photos)


def discard_index(archive: Archive) -> None:
    """The next search makes it again, from the stored vectors."""
    if (folder := archive.folder / FOLDER).exists():
        with FileLock(folder / "lock"):
            for file in folder.glob("*.index"):
                file.unlink()


def updated_index(
    config: Config, archive: Archive, version: Version, progress: Progress
) -> PhotoIndex | None:
    """None, if there is no photo to find."""
    folder = archive.folder / FOLDER
    folder.mkdir(exist_ok=True)
    encoders = stored_encoders(config, archive, progress)
    with FileLock(folder / "lock"):
        if (index := PhotoIndex.load(encoders, folder / str(version))) is not None:
            return index
        pieces, after = [], 0
        for file in folder.glob(f"{version.models}-*.index"):
            through = int(file.name.split("-")[1])
            if (
                after < through <= version.through
                and (earlier := PhotoIndex.load(encoders, file)) is not None
            ):
                pieces, after = [earlier.only(revisions.latest(archive, -1))], through
        due = revisions.between(archive, after, version.through)
        for batch in in_batches(list(due), AT_ONCE, "Indexing photos", progress):
            if (piece := index_of(archive, encoders, batch)) is not None:
                pieces.append(piece)
        if (index := PhotoIndex.joined(*pieces) if pieces else None) is not None:
            index.save(folder / str(version))
        for file in set(folder.glob("*.index")) - {folder / str(version)}:
            file.unlink()
        return index
