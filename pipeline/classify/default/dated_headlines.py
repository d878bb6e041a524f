"""Recognizes the headlines of pages that recur each day or hour, such as bulletins, results and forecasts."""

import re
from functools import cache

from babel.dates import get_month_names

LANGUAGES = "en", "fr", "de", "es", "it", "pt", "nl", "pl", "tr", "ru", "uk"
NUMERIC_DATE = r"\b\d{1,4}[./-]\d{1,2}[./-]\d{2,4}\b|\d+[月월] ?\d+[日일]"
MAX_TITLE_WORDS = 4  # of a recurring page, beside its date


def is_title_and_date(headline: str) -> bool:
    """Whether the headline has a date and too few other words to report anything."""
    rest, dates = _compile_date().subn(" ", headline)
    return dates > 0 and len(re.findall(r"[\u3040-\u9fff]{1,2}|[^\W\d]{3,}", rest)) <= MAX_TITLE_WORDS


@cache
def _compile_date() -> re.Pattern[str]:
    names = {
        name.rstrip(".")
        for language in LANGUAGES
        for name in get_month_names("wide", locale=language).values()
    } | {*get_month_names("abbreviated", locale="en").values(), "Sept"}
    month, day = "|".join(map(re.escape, sorted(names))), r"\d{1,2}(?:st|nd|rd|th|er|\.)?"
    return re.compile(rf"{NUMERIC_DATE}|\b(?:{day} (?:de )?(?:{month})|(?:{month})\.? {day})\b", re.I)
