"""Times the annotating stage and photo search on top of a large archive.

    newsblaster demo --no-serve && python benchmarks/photos.py newsblaster-demo/config.toml

It works on a copy. The demo's photos are the run's new ones, and the archived ones have random vectors.
"""

import shutil
import sys
import time
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from newsblaster.config import load_config
from newsblaster.search.searcher import PhotoSearcher
from newsblaster.stages.annotate import annotate_photos
from newsblaster.stages.context import RunContext, RunStats
from newsblaster.store import annotations, editions, photo_revisions
from newsblaster.store.archive import Archive, open_archive
from pipeline.encoders import l2_normalize
from pipeline.progress import silent

SIZES = 0, 10_000, 100_000
DESCRIPTION = "firefighters on a roof at dusk"
COPIES = """
INSERT INTO photos SELECT :id, :file, width, height, first_seen, 0, '' FROM photos WHERE id = :model;
INSERT INTO images (article, position, url, caption, credit, alt, photo, skipped, failures)
SELECT :holder, :number, :id, caption, '', '', :id, NULL, 0
    FROM images WHERE photo = :model LIMIT 1;
INSERT INTO annotations
SELECT NULL, :id, settings_key, :file, caption_terms, keywords, regions, relations, width, mask
    FROM annotations WHERE photo = :model;
INSERT INTO vectors VALUES (:encoder, :file, :vector)
"""


def fill(archive: Archive, models: list[str], numbers: range) -> None:
    encoder = archive.value("SELECT encoder FROM vectors WHERE encoder GLOB '*/photo'")
    noise = np.random.default_rng(numbers.start)
    with archive.transaction():
        # One article that is in no story holds them all, so that they are in no edition.
        [holder] = archive.column(
            """INSERT INTO articles (url, source, outlet, title, fetched, authors, language,
                publisher_section, large_preview, summary, text)
            SELECT ?, source, outlet, '', '2001-01-01', '[]', '', '', 0, '', ''
            FROM articles LIMIT 1 RETURNING id""",
            str(numbers),
        )
        for number in numbers:
            vector = l2_normalize(noise.standard_normal(768, np.float32)).astype("<f2").tobytes()
            row = {"id": f"p{number:015x}", "file": f"{number:032x}", "number": number, "holder": holder}
            row |= {"model": models[number % len(models)], "encoder": encoder, "vector": vector}
            for statement in COPIES.split(";"):
                archive.db.execute(statement, row)
        annotations.set_last_revision(archive, photo_revisions.get_last_number(archive))


def mark_unannotated(archive: Archive, photos: list[str]) -> None:
    with archive.transaction():
        for photo in photos:
            annotations.delete(archive, photo)
            archive.db.execute("UPDATE photos SET file = file WHERE id = ?", (photo,))
        editions.reopen(archive, str(editions.get_latest_date(archive)), datetime.now(UTC))


def seconds(action: Callable[..., object], *arguments: object) -> float:
    start = time.process_time()
    action(*arguments)
    return round(time.process_time() - start, 3)


def main(config_file: Path) -> None:
    with TemporaryDirectory() as scratch:
        shutil.copytree(config_file.parent / "data", Path(scratch, "data"))
        config = load_config(Path(shutil.copy(config_file, scratch)))
        with open_archive(config.data) as archive:
            context, searcher = (
                RunContext(config, archive, datetime.now(UTC), silent, RunStats()),
                PhotoSearcher(config),
            )
            new, query = (
                photo_revisions.get_latest_photos(archive, -1),
                searcher.request_for_text(DESCRIPTION),
            )
            mark_unannotated(archive, new)
            annotate_photos(context)
            for held, size in zip((0, *SIZES), SIZES, strict=False):
                fill(archive, new, range(held, size))
                mark_unannotated(archive, new)
                figures = {
                    f"annotating {len(new)}": seconds(annotate_photos, context),
                    "first search": seconds(searcher.rank, archive, query, 10),
                    "encoding a query": seconds(searcher.describing, DESCRIPTION),
                    "ranking": seconds(searcher.rank, archive, query, 10),
                }
                mark_unannotated(archive, new[:1])
                annotate_photos(context)
                figures["search after a run"] = seconds(searcher.rank, archive, query, 10)
                print(f"{size:,} archived, seconds of CPU:", figures)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
