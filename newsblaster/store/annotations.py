"""What the annotator has said of each photo, and how far it has come."""

import json
import zlib
from collections.abc import Collection, Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from newsblaster.store import changes
from newsblaster.store.archive import Archive, as_array
from newsblaster.store.revisions import Revision

if TYPE_CHECKING:
    from pipeline.annotate.records import Annotation, Wording

GIVEN = "(SELECT value FROM json_each(?))"


class Standing(NamedTuple):
    model: str
    recipe: str
    through: int
    corrections: frozenset[tuple[str, str, bool]]


class Regions(NamedTuple):
    rows: list[bytes]  # they span the whole photo, and their values index `words`
    words: list[str | None]
    relations: list[tuple[str, str, str]]


def standing(archive: Archive) -> Standing:
    model, recipe, through, corrections = archive.db.execute("SELECT * FROM annotator").fetchone()
    return Standing(model, recipe, through, frozenset(map(tuple, json.loads(corrections))))


def begin_anew(archive: Archive, model: str, recipe: str) -> None:
    archive.db.execute("UPDATE annotator SET model = ?, recipe = ?, through = 0", (model, recipe))


def advance(archive: Archive, through: int) -> None:
    archive.db.execute("UPDATE annotator SET through = ?", (through,))


def note_learned(archive: Archive, corrections: Iterable[tuple[str, str, bool]]) -> None:
    archive.db.execute("UPDATE annotator SET corrections = ?", (as_array(sorted(corrections)),))


def seen(archive: Archive, photos: Collection[str]) -> dict[str, str]:
    """The files of those that are annotated as they now look, by the present recipe. Newest first."""
    query = f"""SELECT photo, file FROM annotations CROSS JOIN photos USING (file)
        WHERE photo IN {GIVEN} AND photos.id = photo AND NOT placeholder
            AND recipe = (SELECT recipe FROM annotator) ORDER BY +annotations.id DESC"""
    return dict(archive.db.execute(query, (as_array(photos),)))


def save(archive: Archive, photo: Revision, annotation: "Annotation") -> None:
    keywords, regions = annotation.keywords, annotation.regions
    archive.db.execute(
        """REPLACE INTO annotations (photo, recipe, file, keywords, regions, relations, width, mask)
        VALUES (?, (SELECT recipe FROM annotator), ?, ?, ?, ?, ?, ?)""",
        (
            photo.photo,
            photo.file,
            _as_json({keyword.word: keyword.confidence for keyword in keywords}),
            as_array(regions.words),
            as_array(regions.relations),
            regions.mask.shape[1],
            zlib.compress(regions.mask.tobytes()),
        ),
    )
    changes.note(archive, "photo", [photo.photo])


def save_wording(archive: Archive, photo: str, wording: "Wording | None") -> None:
    text = wording and as_array([wording.words, wording.relations])
    archive.db.execute("UPDATE annotations SET wording = ? WHERE photo = ?", (text, photo))


def save_keywords(archive: Archive, photo: str, keywords: Mapping[str, float]) -> None:
    archive.db.execute("UPDATE annotations SET keywords = ? WHERE photo = ?", (_as_json(keywords), photo))
    changes.note(archive, "photo", [photo])


def forget(archive: Archive, photo: str) -> None:
    archive.db.execute("DELETE FROM annotations WHERE photo = ?", (photo,))
    changes.note(archive, "photo", [photo])


def keywords_of(archive: Archive, photo: str) -> dict[str, float]:
    return dict(json.loads(archive.value("SELECT keywords FROM annotations WHERE photo = ?", photo) or "{}"))


def latest_captioned(archive: Archive, count: int) -> list[str]:
    return archive.column(
        "SELECT photo FROM annotations WHERE wording NOTNULL ORDER BY id DESC LIMIT ?", count
    )


def wording_of(archive: Archive, photo: str) -> "Wording":
    from pipeline.annotate.records import Relation, Wording

    stored = archive.value("SELECT wording FROM annotations WHERE photo = ?", photo)
    words, relations = json.loads(stored) if stored else ((), ())
    return Wording(tuple(words), tuple(Relation(*relation) for relation in relations))


def regions_of(archive: Archive, photo: str) -> Regions:
    query = "SELECT mask, width, regions, relations FROM annotations WHERE photo = ?"
    if (row := archive.db.execute(query, (photo,)).fetchone()) is None:
        return Regions([], [], [])
    cells, width = zlib.decompress(row["mask"]), row["width"]
    rows = [cells[start : start + width] for start in range(0, len(cells), width)]
    return Regions(rows, json.loads(row["regions"]), list(map(tuple, json.loads(row["relations"]))))


def _as_json(keywords: Mapping[str, float]) -> str:
    return json.dumps({word: round(float(confidence), 3) for word, confidence in keywords.items()})
