"""Decides which place each mention names, if any.

Every gazetteer entry competes by its prominence, and so does "no place at all". The words around the mention,
the text's other places and the outlet's country then move the odds.
"""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache

import stopwordsiso

from pipeline.names.gazetteer import Entry
from pipeline.names.mentions import Mention, find_mentions
from pipeline.names.records import Kind, Place
from pipeline.names.spelling import fold
from pipeline.text.tokens import ENGLISH, ENGLISH_STOP_WORDS

NO_PLACE_PROMINENCE = 400_000  # with no other clue, the name of a city this large is a place half the time
STRONG_CLUE = 20  # as a factor on the odds
WEAK_CLUE = 5

LOCATIVES = "in|near|outside|at|across|à|au|aux|en|dans|em|no|na|im|bei|nahe|a|ad|nel|i|w|we|v|ve|u|în|di|ở|tại|в|во|у|на|под|στην|στο|στη|في|در"  # noqa: E501
_LOCATIVE = re.compile(rf"(?<!\w)(?:{LOCATIVES}) $", re.I)
_ENGLISH_LOCATIVE = re.compile(
    r"\b(?:in|near|outside|at|across|over|off|around|through|(?:coast|city|town|state|island|village|province"
    r"|region|north|south|east|west|streets|outskirts|capital|district|neighbou?rhood|area|part)s? of)"
    r" (?:the )?(?:(?:north|south|east|west|central|downtown|rural|suburban|occupied|upstate)[\w-]* )?$",
    re.I,
)
_DATELINE_END = re.compile(r" ?(?:[–—/(]|- )")
_CAPITALIZED_BEFORE = re.compile(r"(?<![\w'’])([^\W\d_a-zа-я]\w+|Mrs?\.|Ms\.|Dr\.) $")
_CAPITALIZED_AFTER = re.compile(r" [A-ZА-Я][a-zа-я]")
_PLACE_MODIFIER = re.compile("north|south|east|west|central|greater|downtown|team")
PERSONAL_NAMES = frozenset(
    """jordan georgia chad israel india washington virginia victoria paris sofia charlotte austin houston
    orlando santiago salvador santos leon lincoln hamilton jackson madison florence adelaide sydney carolina
    columbus phoenix valencia medina mendoza regina nelson""".split()  # noqa: SIM905
)


@dataclass(frozen=True)
class ResolvedMention:
    place: Place
    probability: float  # that the mention names this place
    start: int
    is_location: bool  # it stands where a text says where it happens, as in "in Graz" or a dateline


def resolve(text: str, language: str, outlet_country: str = "") -> list[ResolvedMention]:
    mentions = list(find_mentions(text, language))
    names = [fold(text[mention.start : mention.end]) for mention in mentions]
    is_location = [_is_location(text, mention, language) for mention in mentions]
    doubts = _doubts(text, mentions, names, language)
    no_place = [
        NO_PLACE_PROMINENCE * doubts[name] / (STRONG_CLUE if located else 1)
        for name, located in zip(names, is_location, strict=True)
    ]
    entries = [mention.entries for mention in mentions]
    for n in range(1, len(mentions)):
        if text[mentions[n - 1].end : mentions[n].start] == ", " and (
            pair := _qualify(*entries[n - 1 : n + 1])
        ):
            entries[n - 1], entries[n] = pair
            no_place[n - 1] /= STRONG_CLUE
            no_place[n] /= STRONG_CLUE
            is_location[n - 1] = is_location[n] = is_location[n - 1] or pair[0][0].kind is Kind.CITY

    support: dict[str, dict[str, float]] = defaultdict(dict)  # by country and name
    for name, candidates, rival in zip(names, entries, no_place, strict=True):
        entry, probability = _choose(candidates, rival, {})
        support[entry.country][name] = probability
    totals = {country: sum(by_name.values()) for country, by_name in support.items()}

    resolved = []
    for n, mention in enumerate(mentions):
        factors = {}
        for country in {entry.country for entry in entries[n]}:
            others = totals.get(country, 0) - support[country].get(names[n], 0)
            factors[country] = 1 + WEAK_CLUE * (min(others, 2) + (country == outlet_country))
        entry, probability = _choose(entries[n], no_place[n], factors)
        place = Place(text[mention.start : mention.end], entry.country, entry.kind)
        resolved.append(ResolvedMention(place, probability, mention.start, is_location[n]))
    return resolved


def _choose(entries: list[Entry], no_place: float, factors: dict[str, float]) -> tuple[Entry, float]:
    weights = [entry.prominence * factors.get(entry.country, 1) for entry in entries]
    best = entries[weights.index(max(weights))]
    agreeing = sum(
        weight for entry, weight in zip(entries, weights, strict=True) if entry.country == best.country
    )
    return best, agreeing / (sum(weights) + no_place)


def _qualify(inner: list[Entry], outer: list[Entry]) -> tuple[list[Entry], list[Entry]] | None:
    """Returns the entries under which "Paris, Texas" is one place inside another, if there are any."""
    outer = [entry for entry in outer if entry.kind in {Kind.REGION, Kind.COUNTRY}]
    inner = [entry for entry in inner if entry.kind in {Kind.CITY, Kind.REGION, Kind.LANDMARK}]
    shared = {entry.country for entry in inner} & {entry.country for entry in outer}
    if not shared:
        return None
    return [e for e in inner if e.country in shared], [e for e in outer if e.country in shared]


def _is_location(text: str, mention: Mention, language: str) -> bool:
    before = text[max(mention.start - 40, 0) : mention.start]
    if (_ENGLISH_LOCATIVE if language == ENGLISH else _LOCATIVE).search(before):
        return True
    return bool(_DATELINE_END.match(text, mention.end)) and before.rstrip(" ")[-1:] in ".\n"


def _doubts(text: str, mentions: list[Mention], names: list[str], language: str) -> dict[str, float]:
    """Returns the odds against each name being a place. "Michael Jordan" casts doubt on a later "Jordan"."""
    doubts: dict[str, float] = {}
    is_lower_case = text.islower()
    for mention, name in zip(mentions, names, strict=True):
        best = max(mention.entries, key=lambda entry: entry.prominence)
        doubt = 1.0
        if best.kind in {Kind.CITY, Kind.REGION}:
            doubt *= WEAK_CLUE if mention.is_inflected or is_lower_case or len(name) < 4 else 1
            doubt *= STRONG_CLUE**2 if name in _stop_words(language) else 1
        if best.is_common_word and language == ENGLISH and best.kind is not Kind.COUNTRY:
            is_obscure = best.kind in {Kind.CITY, Kind.REGION} and not best.is_acronym
            doubt *= STRONG_CLUE if is_obscure or is_lower_case else 1
            doubt *= WEAK_CLUE if is_obscure and not _is_location(text, mention, language) else 1
        may_be_person = name in PERSONAL_NAMES or best.prominence < NO_PLACE_PROMINENCE
        may_be_person |= mention.is_inflected and best.kind is Kind.CITY and language != "de"
        if may_be_person and _is_in_longer_name(text, mention, language):
            doubt *= STRONG_CLUE**2 if name in PERSONAL_NAMES else STRONG_CLUE
        doubts[name] = max(doubt, doubts.get(name, 0))
    return doubts


def _is_in_longer_name(text: str, mention: Mention, language: str) -> bool:
    if _is_location(text, mention, language):
        return False
    before = _CAPITALIZED_BEFORE.search(text, max(mention.start - 30, 0), mention.start)
    if before and before[1][0].isupper():
        word = fold(before[1])
        if word not in _stop_words(language) and not _PLACE_MODIFIER.match(word):
            return True
    return bool(_CAPITALIZED_AFTER.match(text, mention.end))


@cache
def _stop_words(language: str) -> frozenset[str]:
    return (
        ENGLISH_STOP_WORDS if language == ENGLISH else frozenset(map(fold, stopwordsiso.stopwords(language)))
    )
