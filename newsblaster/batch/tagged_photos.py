"""Reads rows as photos with their keywords and relations."""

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
SURROUNDING_PUNCTUATION = " \"'“”‘’[]()."


class TaggedPhoto(NamedTuple):
    row: Row | None  # None for a photo of the archive
    image: Path
    terms: CaptionTerms


def read_image_path(row: Row) -> Path:
    if (path := row.path("image")) is None:
        raise row.error('"image" is empty.')
    return path


def read_tagged_photos(file: Path, like: Sequence[TaggedPhoto] = ()) -> list[TaggedPhoto]:
    """Tags each photo with its row's keywords, or else its caption's nouns. Skips rows with neither."""
    rows = read_rows(file, "image", ("keywords", "caption"))
    _check_separators(rows)
    all_terms = [_read_terms(row) for row in rows]
    spellings = _spellings(all_terms) | _spellings([photo.terms for photo in like])
    photos = [
        TaggedPhoto(row, read_image_path(row), _respelled(terms, spellings))
        for row, terms in zip(rows, all_terms, strict=True)
        if terms.words
    ]
    if not photos:
        raise InputError(f"{file} needs rows with keywords, or with English captions that name things.")
    return photos


def read_list(row: Row, name: str) -> list[Any] | None:
    """Returns a field as a list, also where a cell holds it as JSON, or None if it is no list."""
    value = row.fields.get(name)
    if isinstance(value, str) and value.lstrip().startswith("["):
        try:
            value = json.loads(value)
        except (ValueError, RecursionError):
            return None
    return value if isinstance(value, list) else None


def normalize_word(row: Row, name: str, word: object) -> str:
    if isinstance(word, list | dict):
        raise row.error(f'"{name}" must hold words, not lists or objects.')
    text = "" if word is None else str(word).encode(errors="replace").decode()
    return " ".join(unicodedata.normalize("NFC", text).split())


def _read_terms(row: Row) -> CaptionTerms:
    words = read_list(row, "keywords")
    if words is None:
        words = [
            word.strip().strip(SURROUNDING_PUNCTUATION) for word in SEPARATOR.split(row.text("keywords"))
        ]
    keywords = tuple(filter(None, (normalize_word(row, "keywords", word) for word in words)))
    terms = CaptionTerms(keywords) if keywords else captions.parse_caption(row.words("caption"))
    return CaptionTerms(terms.words, _relations(row) or terms.relations)


def _relations(row: Row) -> tuple[Relation, ...]:
    """Reads relations given as [noun, relation, noun], or typed as "sky above sea; boat on sea"."""
    triples = read_list(row, "relations")
    if triples is None:
        triples = [part for part in SEPARATOR.split(row.words("relations")) if part.strip()]
    relations = []
    for triple in triples:
        if isinstance(triple, str) and (relation := captions.parse_relation(triple)):
            relations.append(relation)
        elif isinstance(triple, list) and len(triple) == 3:
            subject, name, other = (normalize_word(row, "relations", word) for word in triple)
            relations.append(Relation(subject, name.lower(), other))
        else:
            raise row.error('each of "relations" must be [noun, relation, noun], or like "sky above sea".')
    return tuple(relations)


def _check_separators(rows: Sequence[Row]) -> None:
    """Refuses keywords without separators, since "polar bear" is one keyword and "sky sea" is two."""
    cells = [(row, row.text("keywords")) for row in rows if read_list(row, "keywords") is None]
    cells = [(row, cell) for row, cell in cells if cell]
    spaced = [(row, cell) for row, cell in cells if " " in cell]
    if 2 * len(spaced) > len(cells) and not any(SEPARATOR.search(cell) for _, cell in cells):
        row, cell = spaced[0]
        raise row.error(
            f'"{cell[:60]}" may be one keyword or several. '
            "Put commas between keywords, or one after a lone phrase."
        )


def _spellings(all_terms: Sequence[CaptionTerms]) -> dict[str, str]:
    """Maps each case-folded word to its commonest spelling."""
    counts = Counter(word for terms in all_terms for word in terms.words)
    return {word.casefold(): word for word in sorted(counts, key=lambda word: (counts[word], word))}


def _respelled(terms: CaptionTerms, spellings: Mapping[str, str]) -> CaptionTerms:
    def spell(word: str) -> str:
        return spellings.get(word.casefold(), word)

    relations = (Relation(spell(subject), name, spell(other)) for subject, name, other in terms.relations)
    return CaptionTerms(tuple(dict.fromkeys(map(spell, terms.words))), tuple(relations))
