"""Each photo's predicted keywords and regions, and the annotator's progress."""

import json
import zlib
from collections.abc import Collection, Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from newsblaster.store import changes
from newsblaster.store.archive import Archive, to_json_array
from newsblaster.store.photo_revisions import PhotoRevision

if TYPE_CHECKING:
    from pipeline.annotate.records import Annotation, CaptionTerms

JSON_VALUES = "(SELECT value FROM json_each(?))"


class AnnotatorState(NamedTuple):
    model: str
    settings_key: str
    last_revision: int
    corrections: frozenset[tuple[str, str, bool]]


class StoredRegions(NamedTuple):
    rows: list[bytes]  # the mask's rows, whose values index `words`
    words: list[str | None]
    relations: list[tuple[str, str, str]]


def get_state(archive: Archive) -> AnnotatorState:
    model, settings_key, last_revision, corrections = archive.db.execute("SELECT * FROM annotator").fetchone()
    return AnnotatorState(model, settings_key, last_revision, frozenset(map(tuple, json.loads(corrections))))


def reset_state(archive: Archive, model: str, settings_key: str) -> None:
    archive.db.execute(
        "UPDATE annotator SET model = ?, settings_key = ?, last_revision = 0", (model, settings_key)
    )


def set_last_revision(archive: Archive, last_revision: int) -> None:
    archive.db.execute("UPDATE annotator SET last_revision = ?", (last_revision,))


def set_learned_corrections(archive: Archive, corrections: Iterable[tuple[str, str, bool]]) -> None:
    archive.db.execute("UPDATE annotator SET corrections = ?", (to_json_array(sorted(corrections)),))


def get_annotated_files(archive: Archive, photos: Collection[str]) -> dict[str, str]:
    """Returns the file of each photo whose annotation is up to date, newest first."""
    query = f"""SELECT photo, file FROM annotations CROSS JOIN photos USING (file)
        WHERE photo IN {JSON_VALUES} AND photos.id = photo AND NOT placeholder
            AND settings_key = (SELECT settings_key FROM annotator) ORDER BY +annotations.id DESC"""
    return dict(archive.db.execute(query, (to_json_array(photos),)))


def save(archive: Archive, photo: PhotoRevision, annotation: "Annotation") -> None:
    keywords, regions = annotation.keywords, annotation.regions
    archive.db.execute(
        """REPLACE INTO annotations (photo, settings_key, file, keywords, regions, relations, width, mask)
        VALUES (?, (SELECT settings_key FROM annotator), ?, ?, ?, ?, ?, ?)""",
        (
            photo.photo,
            photo.file,
            _as_json({keyword.word: keyword.confidence for keyword in keywords}),
            to_json_array(regions.words),
            to_json_array(regions.relations),
            regions.mask.shape[1],
            zlib.compress(regions.mask.tobytes()),
        ),
    )
    changes.add(archive, "photo", [photo.photo])


def save_caption_terms(archive: Archive, photo: str, terms: "CaptionTerms | None") -> None:
    text = terms and to_json_array([terms.words, terms.relations])
    archive.db.execute("UPDATE annotations SET caption_terms = ? WHERE photo = ?", (text, photo))


def save_keywords(archive: Archive, photo: str, keywords: Mapping[str, float]) -> None:
    archive.db.execute("UPDATE annotations SET keywords = ? WHERE photo = ?", (_as_json(keywords), photo))
    changes.add(archive, "photo", [photo])


def delete(archive: Archive, photo: str) -> None:
    archive.db.execute("DELETE FROM annotations WHERE photo = ?", (photo,))
    changes.add(archive, "photo", [photo])


def get_keywords(archive: Archive, photo: str) -> dict[str, float]:
    return dict(json.loads(archive.value("SELECT keywords FROM annotations WHERE photo = ?", photo) or "{}"))


def get_latest_captioned(archive: Archive, count: int) -> list[str]:
    return archive.column(
        "SELECT photo FROM annotations WHERE caption_terms NOTNULL ORDER BY id DESC LIMIT ?", count
    )


def get_caption_terms(archive: Archive, photo: str) -> "CaptionTerms":
    from pipeline.annotate.records import CaptionTerms, Relation

    stored = archive.value("SELECT caption_terms FROM annotations WHERE photo = ?", photo)
    words, relations = json.loads(stored) if stored else ((), ())
    return CaptionTerms(tuple(words), tuple(Relation(*relation) for relation in relations))


def get_regions(archive: Archive, photo: str) -> StoredRegions:
    query = "SELECT mask, width, regions, relations FROM annotations WHERE photo = ?"
    if (row := archive.db.execute(query, (photo,)).fetchone()) is None:
        return StoredRegions([], [], [])
    cells, width = zlib.decompress(row["mask"]), row["width"]
    rows = [cells[start : start + width] for start in range(0, len(cells), width)]
    return StoredRegions(rows, json.loads(row["regions"]), list(map(tuple, json.loads(row["relations"]))))


def _as_json(keywords: Mapping[str, float]) -> str:
    return json.dumps({word: round(float(confidence), 3) for word, confidence in keywords.items()})
