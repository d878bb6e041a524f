"""Finds archive photos for the passages of a file."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from newsblaster.batch.tagged_photos import read_image_path
from newsblaster.batching import in_batches
from newsblaster.config import Config
from newsblaster.errors import InputError
from newsblaster.formats.rows import Row, read_rows
from newsblaster.search.searcher import PhotoSearcher
from newsblaster.store.archive import Archive
from pipeline.encoders import Encoders
from pipeline.progress import Progress
from pipeline.retrieval import Hit, PhotoIndex, encode_captions, encode_queries

PHOTOS_PER_PASSAGE = 10
BATCH_SIZE = 32


def illustrate_from_archive(
    file: Path, config: Config, archive: Archive, progress: Progress
) -> Iterator[dict[str, object]]:
    rows, searcher = read_rows(file, ("text", "title")), PhotoSearcher(config, progress)

    def find_photos(texts: Sequence[str]) -> list[list[Hit]]:
        requests = searcher.requests_for_texts(texts)
        return [searcher.rank(archive, request, PHOTOS_PER_PASSAGE) for request in requests]

    return _illustrate(rows, find_photos, lambda hit: hit.id, progress)


def illustrate_file(
    file: Path, photo_file: Path, encoders: Encoders, progress: Progress
) -> list[dict[str, object]]:
    rows, photos = read_rows(file, ("text", "title")), read_rows(photo_file, "image")
    if not photos:
        raise InputError(f"{photo_file} has no photos.")
    captions = [photo.text("caption") for photo in photos]
    photo_embeddings = encoders.photos([read_image_path(photo) for photo in photos])
    caption_parts = encode_captions(captions, encoders) if any(captions) else (None, None)
    index = PhotoIndex.build(
        encoders, [str(number) for number in range(len(photos))], photo_embeddings, *caption_parts
    )

    def find_photos(texts: Sequence[str]) -> list[list[Hit]]:
        queries = encode_queries(texts, encoders, search_captions=any(captions))
        return [index.rank(query, PHOTOS_PER_PASSAGE) for query in queries]

    return list(_illustrate(rows, find_photos, lambda hit: photos[int(hit.id)].id, progress))


def read_passage(row: Row) -> str:
    """Returns the row's title and text, or an empty string if they have no words."""
    passage = f"{row.text('title')}\n{row.text('text')}"
    return passage if any(map(str.isalnum, passage)) else ""


def _illustrate(
    rows: Sequence[Row],
    find_photos: Callable[[Sequence[str]], list[list[Hit]]],
    photo_id: Callable[[Hit], object],
    progress: Progress,
) -> Iterator[dict[str, object]]:
    """Passes the passages on in batches, which are encoded on all cores."""
    for batch in in_batches(rows, BATCH_SIZE, "Finding photos", progress):
        passages = [read_passage(row) for row in batch]
        found = iter(find_photos([passage for passage in passages if passage]))
        for row, passage in zip(batch, passages, strict=True):
            hits = next(found) if passage else []
            yield {
                "id": row.id,
                "photos": [photo_id(hit) for hit in hits],
                "scores": [round(hit.score, 4) for hit in hits],
            }
