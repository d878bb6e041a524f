"""Looks up the names of months and time zones, in dateparser's copy of the Unicode CLDR.

dateparser takes as long to import as thirty pages to extract, so the commonest names are known without it.
Its own parser is not used, since it takes milliseconds a call and fills in what a text leaves out.
"""

import runpy
import unicodedata
from datetime import timedelta
from functools import cache
from importlib.util import find_spec
from pathlib import Path

MONTHS = (
    "january", "february", "march", "april", "may", "june", "july", "august", "september", "october",
    "november", "december",
)  # fmt: skip
ENGLISH_MONTHS = {name: number for number, month in enumerate(MONTHS, 1) for name in (month, month[:3])}
# The hours ahead of UTC of the commonest zones. dateparser lacks CT and MT, and takes IST for Israel's.
COMMON_ZONES = {
    "Z": 0, "UT": 0, "UTC": 0, "GMT": 0, "EDT": -4, "EST": -5, "CDT": -5, "CST": -6, "MDT": -6, "MST": -7,
    "PDT": -7, "PST": -8, "ET": -5, "CT": -6, "MT": -7, "PT": -8, "BST": 1, "CET": 1, "CEST": 2, "IST": 5.5,
}  # fmt: skip
MAX_LANGUAGES = 80  # the most widely written; a page's own language is read whatever its rank
ACCENTS = dict.fromkeys(range(0x300, 0x370))


def month_number(word: str, language: str = "", may_be_cut: bool = False) -> int | None:
    """Returns the month that a word names, in the given language if it can be, and else in any."""
    name = _fold(word)
    if name in ENGLISH_MONTHS:
        return ENGLISH_MONTHS[name]
    if month := _months_in(language).get(name) or _all_months().get(name):
        return month
    if not may_be_cut or len(name) < 3:
        return None
    return next((month for whole, month in _all_months().items() if whole.startswith(name)), None)


def zone_offset(word: str) -> timedelta | None:
    """Returns a zone abbreviation's UTC offset. A rare one must be in capitals, as "mit" is a word too."""
    if word.upper() in COMMON_ZONES:
        return timedelta(hours=COMMON_ZONES[word.upper()])
    return _all_zones().get(word) if word.isupper() else None


def _fold(name: str) -> str:
    return unicodedata.normalize("NFKD", name).translate(ACCENTS).casefold().rstrip(".॰")


@cache
def _months_in(language: str) -> dict[str, int]:
    from dateparser.data import language_order
    from dateparser.languages.loader import default_loader

    if language not in language_order:
        return {}
    names = default_loader.get_locale(language).info
    return {_fold(name): number for number, month in enumerate(MONTHS, 1) for name in names[month]}


@cache
def _all_months() -> dict[str, int]:
    """Returns the months by name. Where languages disagree, the more widely written one wins."""
    from dateparser.data import language_order

    months: dict[str, int] = {}
    for language in language_order[:MAX_LANGUAGES]:
        for name, number in _months_in(language).items():
            months.setdefault(name, number)
    return months


@cache
def _all_zones() -> dict[str, timedelta]:
    """Reads dateparser's table as a file, which is much quicker than importing the package."""
    package = find_spec("dateparser")
    if not package or not package.origin:
        raise ImportError("dateparser is not installed")
    table = runpy.run_path(str(Path(package.origin).with_name("timezones.py")))
    zones = (zone for group in table["timezone_info_list"] for zone in group["timezones"])
    return {name: timedelta(seconds=seconds) for name, seconds in zones}
