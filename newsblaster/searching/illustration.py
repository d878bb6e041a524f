"""Finds archive photos for the passages of a file."""

from collections.abc import Iterator
from pathlib import Path

from newsblaster.config import Config
from newsblaster.files.annotation import ILLUSTRATIONS, passage_in
from newsblaster.files.rows import read_rows
from newsblaster.searching.finder import Finder
from newsblaster.store.archive import Archive
from pipeline.progress import Progress


def illustrate_from_archive(
    file: Path, config: Config, archive: Archive, progress: Progress
) -> Iterator[dict[str, object]]:
    rows, finder = read_rows(file, ("text", "title")), Finder(config, progress)
    for done, row in enumerate(rows, 1):
        hits = (
            finder.rank(archive, finder.describing(text), ILLUSTRATIONS) if (text := passage_in(row)) else []
        )
        progress("Finding photos", done, len(rows))
        yield {
            "id": row.id,
            "photos": [hit.id for hit in hits],
            "scores": [round(hit.score, 4) for hit in hits],
        }
