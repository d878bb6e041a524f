"""Finds the places that a text names, and the country where its news happens."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from urllib.parse import urlsplit

from babel.core import get_global

from pipeline.names.country import choose_country
from pipeline.names.records import INTERNATIONAL, Kind, Place
from pipeline.names.resolution import resolve
from pipeline.text.tokens import ENGLISH, normalize_text

__all__ = ["INTERNATIONAL", "Kind", "Place", "country_of_url", "find_country", "find_places", "locate"]

MAX_CHARACTERS = 1500  # news says where it happens early
HALF_WEIGHT_OFFSET = 600  # a mention this far into the text counts half
MIN_PROBABILITY = 0.5  # for a mention to be listed
MIN_CLUE_PROBABILITY = 0.25  # for a mention to count as evidence
LOCATION_WEIGHT = 2
DEMONYM_WEIGHT = 0.7
OUTLET_WEIGHT = 0.4
UNKNOWN_WEIGHT = 0.15
# These are sold worldwide for what they spell.
GENERIC_DOMAINS = frozenset(
    {"ai", "cc", "co", "fm", "gg", "io", "ly", "me", "nu", "sh", "tk", "to", "tv", "ws"}
)
US_DOMAINS = frozenset({"gov", "mil", "edu"})


def find_places(text: str, language: str, people: Iterable[str] = ()) -> list[Place]:
    """Returns each place, people and national institution that the text names, once, in order.

    A word in the full name of one of `people` is no place.
    """
    text = normalize_text(text)
    full_names = (re.escape(name) for name in people if " " in name)
    in_names = {n for name in full_names for match in re.finditer(name, text) for n in range(*match.span())}
    mentions = (m for m in resolve(text, _base_language(language)) if m.start not in in_names)
    return list(dict.fromkeys(m.place for m in mentions if m.probability >= MIN_PROBABILITY))


def locate(title: str, text: str, language: str, outlet_country: str = "") -> dict[str, float]:
    """Returns the probability that the news happens in each country, highest first.

    The sum is under one, the more so the weaker the clues are. It is empty if the text gives no clue.
    """
    outlet_country = outlet_country.upper()
    evidence: dict[str, float] = defaultdict(float)
    text = normalize_text(f"{title}\n{text}"[:MAX_CHARACTERS])
    for mention in resolve(text, _base_language(language), outlet_country):
        if mention.probability >= MIN_CLUE_PROBABILITY:
            weight = DEMONYM_WEIGHT if mention.place.kind is Kind.DEMONYM else 1
            weight *= LOCATION_WEIGHT if mention.is_location and mention.place.kind is not Kind.DEMONYM else 1
            evidence[mention.place.country] += (
                mention.probability * weight / (1 + mention.start / HALF_WEIGHT_OFFSET)
            )
    if evidence and outlet_country:
        evidence[outlet_country] += OUTLET_WEIGHT
    total = sum(evidence.values()) + UNKNOWN_WEIGHT
    return {country: evidence[country] / total for country in sorted(evidence, key=lambda c: -evidence[c])}


def country_of_url(url: str) -> str:
    """Returns the country of the address's top-level domain, or "" if it has none."""
    try:
        *labels, domain = (urlsplit(url).hostname or "").rstrip(".").split(".")
    except ValueError:
        return ""
    if not labels or (domain in GENERIC_DOMAINS and labels[-1] not in {"com", "org", "net", "gov"}):
        return ""
    code = "US" if domain in US_DOMAINS else "GB" if domain == "uk" else domain.upper()
    return code if code in _country_codes() else ""


@cache
def _country_codes() -> frozenset[str]:
    return frozenset(get_global("territory_zones")) - {"001", INTERNATIONAL}


def _base_language(language: str) -> str:
    """Returns "pt" for "pt-BR". It names a cache file, so anything but a language code gives English."""
    code = re.match(r"[a-z]{2,3}(?![a-z])", language.lower())
    return code[0] if code else ENGLISH


def find_country(text: str, language: str) -> str | None:
    """Returns the country where the text says that it happens. A person's nationality does not count."""
    text = normalize_text(text[:MAX_CHARACTERS])
    return choose_country(text, resolve(text, _base_language(language)))
