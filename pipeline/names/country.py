"""Finds the country where a caption or a lead says that it happens."""

import re
from collections import defaultdict

from pipeline.names.records import INTERNATIONAL, Kind
from pipeline.names.resolution import ResolvedMention

# How firmly each kind of phrase says where it happens.
ADDRESS_WEIGHT = 3.0  # "in Olon, Ecuador"
LOCATION_WEIGHT = 1.5  # "in Ecuador"
VENUE_WEIGHT = 1.0  # "during the London Marathon"
HALF_WEIGHT_OFFSET = 200  # later sentences give background
MIN_EVIDENCE = 0.4
MAX_PHRASE_LENGTH = 120

_AREA = (
    "(?:city|town|village|capital|port|resort|island|province|region|state|district|county|prefecture"
    "|coast|countryside|suburb|enclave|territory|border|area|neighbou?rhood|municipality)"
)
_NAME_WORD = rf"(?:(?:[a-z]{{1,2}}[-'’])?[^\W\d_a-z][\w.'’-]*|d[aeiou]s?|del|la|el|of|the|{_AREA})"
_PREPOSITION = r"(?<!\w)(?i:in|inside|near|outside|at|off|of|on|over|across|along|through|around|during)"
_COMPASS = r"(?:(?:north|south|east|west|central)[\w-]* )?"
_ADDRESS = re.compile(
    rf"(?:{_PREPOSITION}|(?:seen|viewed|off) from) (?:{_NAME_WORD},? )*{_NAME_WORD}, {_COMPASS}(?:the )?$"
)
_VENUE = re.compile(
    rf"(?<!\w)(?:(?i:in|inside|near|outside|at|on|along|during|behind|atop|above)"
    rf"|(?:{_AREA}|floor|steps|front|shores?) of|of the) (?:an? )?(?:{_NAME_WORD} |\d+ )*$"
)
_AREA_AFTER = re.compile(rf" (?:[\w-]+ )?{_AREA}\b")
_OPPONENT = re.compile(r"\b(?:victory|win|triumph|lead) over (?:the )?$")
_NAME_AFTER = re.compile(" [A-Z][a-z]")
_OWNER_OF_PERSON = re.compile(r"['’]s (?:[a-z]+ )?(?:[Pp]resident|[Pp]rime|[Kk]ing|[Qq]ueen|team|leader)")


def choose_country(text: str, mentions: list[ResolvedMention]) -> str | None:
    evidence: dict[str, float] = defaultdict(float)
    for mention in mentions:
        if mention.place.country != INTERNATIONAL:
            weight = _weigh(text, mention) * mention.probability / (1 + mention.start / HALF_WEIGHT_OFFSET)
            evidence[mention.place.country] = max(evidence[mention.place.country], weight)
    best = max(evidence, key=evidence.__getitem__, default=None)
    return best if best and evidence[best] >= MIN_EVIDENCE else None


def _weigh(text: str, mention: ResolvedMention) -> float:
    kind, end = mention.place.kind, mention.start + len(mention.place.name)
    before = text[max(mention.start - MAX_PHRASE_LENGTH, 0) : mention.start]
    if kind is Kind.INSTITUTION:
        return VENUE_WEIGHT if mention.is_location else 0
    if _OWNER_OF_PERSON.match(text, end) or _OPPONENT.search(before):
        return 0
    if _AREA_AFTER.match(text, end):  # "the Spanish town", "Balkh province"
        return LOCATION_WEIGHT
    if kind is Kind.DEMONYM:
        return 0
    is_address = bool(_ADDRESS.search(before))
    if is_address and kind in {Kind.COUNTRY, Kind.REGION}:
        return ADDRESS_WEIGHT
    is_located = is_address or mention.is_location
    if is_located and not _NAME_AFTER.match(text, end):
        return LOCATION_WEIGHT
    is_origin = before.endswith(" of the ") and kind is Kind.COUNTRY  # "Ana Ruiz of the Philippines"
    ends_sentence = before.endswith(", ") and text[end : end + 1] in ".\n"
    is_venue = kind is Kind.LANDMARK or (_VENUE.search(before) and not is_origin)
    return VENUE_WEIGHT if is_located or is_venue or ends_sentence else 0
