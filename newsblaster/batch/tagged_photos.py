"""Rows as photos, and the words that they are given."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from newsblaster.errors import InputError
from newsblaster.formats.rows import Row, read_rows
from pipeline.annotate import captions
from pipeline.annotate.records import CaptionTerms, Relation

SEPARATOR = re.compile(r"[,;|\t\n#，、•]|\s/\s")
AROUND = " \"'“”‘’[]()."


class TaggedPhoto(NamedTuple):
    row: Row | None  # None for a photo of the archive
    image: Path
    wording: CaptionTerms


def image_in(row: Row) -> Path:
    if (path := row.path("image")) is None:
        raise row.error('"image" is empty.')
    return path


def read_tagged_photos(file: Path, like: Sequence[TaggedPhoto] = ()) -> list[TaggedPhoto]:
    """A row's keywords, or else its caption's nouns. Rows with neither are left out."""
    rows = read_rows(file, "image", ("keywords", "caption"))
    _check_separators(rows)
    wordings = [_wording(row) for row in rows]
    spellings = _spellings(wordings) | _spellings([photo.wording for photo in like])
    photos = [
        TaggedPhoto(row, image_in(row), _respelled(wording, spellings))
        for row, wording in zip(rows, wordings, strict=True)
        if wording.words
    ]
    if not photos:
        raise InputError(f"{file} needs rows with keywords, or with English captions that name things.")
    return photos


def listed(row: Row, name: str) -> list[Any] | None:
    """A list, also where it is written as JSON in a cell."""
    value = row.fields.get(name)
    if isinstance(value, str) and value.lstrip().startswith("["):
        try:
            value = json.loads(value)
        except (ValueError, RecursionError):
            return None
    return value if isinstance(value, list) else None


def tidy(row: Row, name: str, word: object) -> str:
    if isinstance(word, list | dict):
        raise row.error(f'"{name}" must hold words, not lists or objects.')
    text = "" if word is None else str(word).encode(errors="replace").decode()
    return " ".join(unicodedata.normalize("NFC", text).split())


def _wording(row: Row) -> CaptionTerms:
    words = listed(row, "keywords")
    if words is None:
        words = [word.strip().strip(AROUND) for word in SEPARATOR.split(row.text("keywords"))]
    keywords = tuple(filter(None, (tidy(row, "keywords", word) for word in words)))
    said = CaptionTerms(keywords) if keywords else captions.parse_caption(row.words("caption"))
    return CaptionTerms(said.words, _relations(row) or said.relations)


def _relations(row: Row) -> tuple[Relation, ...]:
    """As [noun, relation, noun], or typed as "sky above sea; boat on sea"."""
    triples = listed(row, "relations")
    if triples is None:
        triples = [part for part in SEPARATOR.split(row.words("relations")) if part.strip()]
    relations = []
    for triple in triples:
        if isinstance(triple, str) and (relation := captions.parse_relation(triple)):
            relations.append(relation)
        elif isinstance(triple, list) and len(triple) == 3:
            subject, name, other = (tidy(row, "relations", word) for word in triple)
            relations.append(Relation(subject, name.lower(), other))
        else:
            raise row.error('each of "relations" must be [noun, relation, noun], or like "sky above sea".')
    return tuple(relations)


def _check_separators(rows: Sequence[Row]) -> None:
    """ "polar bear" is one keyword and "sky sea" is two, and nothing in either cell tells which."""
    cells = [(row, row.text("keywords")) for row in rows if listed(row, "keywords") is None]
    cells = [(row, cell) for row, cell in cells if cell]
    spaced = [(row, cell) for row, cell in cells if " " in cell]
    if 2 * len(spaced) > len(cells) and not any(SEPARATOR.search(cell) for _, cell in cells):
        row, cell = spaced[0]
        raise row.error(
            f'"{cell[:60]}" may be one keyword or several. '
            "Put commas between keywords, or one after a lone phrase."
        )


def _spellings(wordings: Sequence[CaptionTerms]) -> dict[str, str]:
    """Words that differ only in letter case are one, in its commonest spelling."""
    counts = Counter(word for wording in wordings for word in wording.words)
    return {word.casefold(): word for word in sorted(counts, key=lambda word: (counts[word], word))}


def _respelled(wording: CaptionTerms, spellings: Mapping[str, str]) -> CaptionTerms:
    def spell(word: str) -> str:
        return spellings.get(word.casefold(), word)

    relations = (Relation(spell(subject), name, spell(other)) for subject, name, other in wording.relations)
    return CaptionTerms(tuple(dict.fromkeys(map(spell, wording.words))), tuple(relations))
