"""Finds the people, places and country of a row."""

from typing import Any

from newsblaster.formats.rows import Row
from pipeline.names.people import find_people
from pipeline.names.places import Kind, find_country, find_places
from pipeline.names.recognizer import PersonRecognizer
from pipeline.text.languages import detect_language

FIELDS = ("title", "caption", "text")


def find_names(row: Row, recognizer: PersonRecognizer) -> dict[str, Any]:
    text = "\n".join(filter(None, map(row.text, FIELDS)))
    language = detect_language("", text, row.text("language"))
    places = [p.name for p in find_places(text, language) if p.kind not in {Kind.DEMONYM, Kind.INSTITUTION}]
    return {
        "id": row.id,
        "people": find_people(text, language, recognizer),
        "places": places,
        "country": find_country(text, language),
    }
