"""Puts messages, dates and numbers into the site's language."""

from collections.abc import Sequence
from datetime import date, datetime
from functools import lru_cache
from pathlib import Path

from babel import Locale
from babel.dates import format_date, format_time
from babel.numbers import format_decimal, format_percent

from newsblaster.config import Config
from newsblaster.site.catalogs import CATEGORY_CONTEXT, MergedCatalog, find_catalogs, read_catalogs
from pipeline.classify.taxonomy import HOME_DESCRIPTION

SOURCE_LANGUAGE = "en"


def N_(message: str) -> str:  # noqa: N802 (gettext's name)
    """Marks a message for extraction, where it is translated later."""
    return message


def to_category_message(words: str) -> str:
    """Returns the message that stands for a category's words. All home sections share one description."""
    start, _, end = HOME_DESCRIPTION.partition("{}")
    return (
        HOME_DESCRIPTION.format("the country") if words.startswith(start) and words.endswith(end) else words
    )


class Translator:
    """Returns plain text. A message that no catalog has stays in English."""

    def __init__(self, language: str = SOURCE_LANGUAGE, catalog: MergedCatalog | None = None) -> None:
        self.language, self.locale = language, Locale.parse(language, sep="-")
        self.catalog = catalog or MergedCatalog()

    @property
    def message_language(self) -> str:
        """The language of the messages, which is English if the site's has no catalog."""
        is_translated = self.catalog.messages or self.locale.language == SOURCE_LANGUAGE
        return self.language if is_translated else SOURCE_LANGUAGE

    def gettext(self, message: str, /, **values: object) -> str:
        return self.catalog.find(message) % values

    def ngettext(self, one: str, many: str, count: int, /, **values: object) -> str:
        return self.find_plural(one, many, count) % values

    def find_plural(self, one: str, many: str, count: int) -> str:
        """Returns the form of a message that goes with a count, with only the count filled in."""
        return self.catalog.find_plural(one, many, count).replace("%(num)s", self.number(count))

    def category(self, words: str) -> str:
        """Translates the name or the description of a task or a category."""
        message = to_category_message(words)
        translated = self.catalog.find(message, CATEGORY_CONTEXT)
        return words if translated == message else translated

    def number(self, number: float) -> str:
        return format_decimal(number, locale=self.locale)

    def percent(self, share: float) -> str:
        return format_percent(share, locale=self.locale)

    def day(self, iso_date: str) -> str:
        return format_date(date.fromisoformat(iso_date), "full", self.locale)

    def short_day(self, iso_date: str) -> str:
        return format_date(date.fromisoformat(iso_date), self._pattern("yMMMd"), self.locale)

    def month(self, iso_month: str) -> str:
        return format_date(date.fromisoformat(f"{iso_month}-01"), self._pattern("yMMMM"), self.locale)

    def moment(self, time: datetime) -> str:
        clock = format_time(time.time(), self._pattern("Hm"), locale=self.locale)
        zone = time.tzname() or self.gettext("local time")
        return f"{self.short_day(time.date().isoformat())}, {clock} {zone}"

    def language_name(self, code: str) -> str:
        return str(Locale.parse(self.message_language, sep="-").languages.get(code, code))

    def _pattern(self, skeleton: str) -> str:
        return str(self.locale.datetime_skeletons[skeleton].pattern)


def get_translator(config: Config) -> Translator:
    files = tuple((file, file.stat().st_mtime_ns) for file in find_catalogs(config))
    return _load_translator(config.site.language, files)


@lru_cache(8)
def _load_translator(language: str, files: Sequence[tuple[Path, int]]) -> Translator:
    return Translator(language, read_catalogs([file for file, _ in files], language))
