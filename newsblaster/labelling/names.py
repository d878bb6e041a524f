"""Spells the names that people type as the archive spells those that it finds."""

from unicodedata import normalize

from newsblaster.errors import MAX_QUOTED_LENGTH, InputError
from newsblaster.store import names
from newsblaster.store.archive import Archive
from pipeline.names.credits import parse_credit
from pipeline.names.places import INTERNATIONAL, Kind, Place, find_places
from pipeline.text.tokens import ENGLISH


def place_name(place: Place) -> str | None:
    """Returns "France" or "Paris, France", or None for a people or an institution."""
    if place.kind in (Kind.DEMONYM, Kind.INSTITUTION):
        return None
    name = " ".join((place.name.title() if place.name.isupper() and place.name[4:] else place.name).split())
    if place.country == INTERNATIONAL:
        return name
    country = names.make(names.COUNTRY, place.country).name
    return country if place.kind is Kind.COUNTRY else f"{name}, {country}"


def spell_correction(archive: Archive, photo: str, task: str, typed: str) -> str:
    """Returns the label for a typed name, which for a country is its ISO code."""
    kind, text = task.partition("-")[2], " ".join(normalize("NFKC", typed).split())
    if len(text) > names.MAX_LENGTH or not text.isprintable() or not any(map(str.isalpha, text)):
        raise InputError(
            f'"{typed[:MAX_QUOTED_LENGTH]}" is not a name, which has letters and up to '
            f"{names.MAX_LENGTH} characters."
        )
    if kind == names.COUNTRY:
        return _country_code(text)
    key = names.make(kind, text).key
    for present in names.get_effective(archive, photo):
        if (present.kind, present.key) == (kind, key):
            return present.name
    if kind == names.PLACE and (place := _whole_place(text)):
        return place_name(place) or text
    if kind == names.AGENCY:
        return parse_credit(text)[1] or text
    return text


def _country_code(text: str) -> str:
    if code := names.find_country_code(names.make(names.COUNTRY, text.upper()).name):
        return code
    if (place := _whole_place(text)) and place.kind is Kind.COUNTRY and place.country != INTERNATIONAL:
        return place.country
    raise InputError(f'"{text}" is not a country. Give its English name or its two-letter code.')


def _whole_place(text: str) -> Place | None:
    """Returns the place that a text such as "Paris" or "Paris, Texas" names."""
    places = find_places(f"in {text}", ENGLISH)
    return places[0] if places and places[0].name.strip(".") == text.partition(",")[0].strip(".") else None
