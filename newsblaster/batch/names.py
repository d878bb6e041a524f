"""Finds the people, places and country of each row."""

from collections.abc import Iterator, Sequence
from typing import Any

from newsblaster.batch.languages import read_language
from newsblaster.formats.rows import Row
from pipeline.names.people import find_people_in_batch
from pipeline.names.places import Kind, find_country, find_places
from pipeline.names.recognizer import PersonRecognizer
from pipeline.text.languages import detect_language

FIELDS = ("title", "caption", "text")


def find_names(rows: Sequence[Row], recognizer: PersonRecognizer) -> Iterator[dict[str, Any]]:
    texts = ["\n".join(filter(None, map(row.text, FIELDS))) for row in rows]
    languages = [detect_language("", text, read_language(row)) for text, row in zip(texts, rows, strict=True)]
    people = find_people_in_batch(list(zip(texts, languages, strict=True)), recognizer)
    for row, text, language, names in zip(rows, texts, languages, people, strict=True):
        places = [
            p.name
            for p in find_places(text, language, names)
            if p.kind not in {Kind.DEMONYM, Kind.INSTITUTION}
        ]
        yield {"id": row.id, "people": names, "places": places, "country": find_country(text, language)}
