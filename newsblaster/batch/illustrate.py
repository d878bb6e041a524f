"""Finds archive photos for the passages of a file."""

from collections.abc import Iterator
from pathlib import Path

from newsblaster.batch.tagged_photos import read_image_path
from newsblaster.config import Config
from newsblaster.errors import InputError
from newsblaster.formats.rows import Row, read_rows
from newsblaster.search.searcher import PhotoSearcher
from newsblaster.store.archive import Archive
from pipeline.encoders import Encoders
from pipeline.progress import Progress
from pipeline.retrieval import PhotoIndex, encode_captions, encode_query

PHOTOS_PER_PASSAGE = 10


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
    found: list[dict[str, object]] = []
    for row, text in zip(rows, texts, strict=True):
        hits = (
            index.rank(encode_query(text, encoders, search_captions=any(captions)), PHOTOS_PER_PASSAGE)
            if text
            else []
        )
        ids, scores = [photos[int(hit.id)].id for hit in hits], [round(hit.score, 4) for hit in hits]
        found.append({"id": row.id, "photos": ids, "scores": scores})
        progress("Finding photos", len(found), len(rows))
    return found
