"""Finds archive photos for the passages of a file."""

from collections.abc import Iterator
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
    for done, row in enumerate(rows, 1):
        hits = (
            searcher.rank(archive, searcher.request_for_text(text), PHOTOS_PER_PASSAGE)
            if (text := read_passage(row))
            else []
        )
        progress("Finding photos", done, len(rows))
        yield {
            "id": row.id,
            "photos": [hit.id for hit in hits],
            "scores": [round(hit.score, 4) for hit in hits],
        }


def read_passage(row: Row) -> str:
    """Returns the row's title and text, or an empty string if they have no words."""
    passage = f"{row.text('title')}\n{row.text('text')}"
    return passage if any(map(str.isalnum, passage)) else ""


def illustrate_file(
    file: Path, photo_file: Path, encoders: Encoders, progress: Progress
) -> list[dict[str, object]]:
    rows, photos = read_rows(file, ("text", "title")), read_rows(photo_file, "image")
    if not photos:
        raise InputError(f"{photo_file} has no photos.")
    texts, captions = [read_passage(row) for row in rows], [photo.text("caption") for photo in photos]
    photo_embeddings = encoders.photos([read_image_path(photo) for photo in photos])
    caption_parts = encode_captions(captions, encoders) if any(captions) else (None, None)
    index = PhotoIndex.build(
        encoders, [str(number) for number in range(len(photos))], photo_embeddings, *caption_parts
    )
    best: dict[str, list[Hit]] = {"": []}
    for batch in in_batches(sorted(set(texts) - {""}), BATCH_SIZE, "Finding photos", progress):
        queries = encode_queries(batch, encoders, search_captions=any(captions))
        best.update(zip(batch, (index.rank(query, PHOTOS_PER_PASSAGE) for query in queries), strict=True))
    return [
        {
            "id": row.id,
            "photos": [photos[int(hit.id)].id for hit in best[text]],
            "scores": [round(hit.score, 4) for hit in best[text]],
        }
        for row, text in zip(rows, texts, strict=True)
    ]
