"""The config's tables, with their defaults."""

from datetime import time, tzinfo
from typing import Annotated, Self
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, Field, model_validator
from tzlocal import get_localzone

from crawler.records import CrawlPolicy
from newsblaster.config.locales import Country, Language
from newsblaster.config.table import Table
from newsblaster.config.values import (
    NonEmptyText,
    SchedulerAddress,
    TimesOfDay,
    TimeZone,
    WebAddress,
    WebAddressOrEmpty,
    without_credentials,
)
from newsblaster.errors import InputError, list_allowed
from newsblaster.identifiers import to_id
from pipeline.classify.taxonomy import UNITED_STATES
from pipeline.defaults import IMAGE_MODEL, NAME_MODEL, TEXT_MODEL

DEFAULT_POLICY = CrawlPolicy()


class SourceSettings(Table):
    name: NonEmptyText
    url: WebAddress
    section: str = ""
    weight: float = Field(1, ge=0, le=10)
    paused: bool = False

    @property
    def shown_url(self) -> str:
        """The URL without its user name and password."""
        return without_credentials(self.url)


class CrawlSettings(Table):
    delay: float = Field(DEFAULT_POLICY.delay, ge=0, le=3600)
    max_articles_per_source: int = Field(DEFAULT_POLICY.max_articles_per_source, ge=1)
    timeout: float = Field(DEFAULT_POLICY.timeout, gt=0, le=3600)
    contact: str = Field("", pattern=r"^[ -~]*$")
    proxy: WebAddressOrEmpty = Field("", repr=False)

    @property
    def policy(self) -> CrawlPolicy:
        return CrawlPolicy(**self.model_dump())


class ScheduleSettings(Table):
    poll_minutes: int = Field(60, ge=0, le=24 * 60)
    publish_at: TimesOfDay = (time(5),)
    timezone: TimeZone | None = None

    @property
    def zone(self) -> tzinfo:
        try:
            return ZoneInfo(self.timezone) if self.timezone else get_localzone()
        except (LookupError, ValueError):
            raise InputError(
                'This machine\'s time zone has no known name. Set timezone = "Europe/Paris", or the like, '
                "under [schedule] in the config."
            ) from None


class ModelSettings(Table):
    text: NonEmptyText = TEXT_MODEL
    image: NonEmptyText = IMAGE_MODEL
    names: NonEmptyText = NAME_MODEL


class ComputeSettings(Table):
    scheduler: SchedulerAddress | None = None


def _keyword_method(name: str) -> str:
    if (method := to_id(name).replace("_", "-")) != "default":
        from pipeline.annotate.methods import METHOD_NAMES

        if method not in METHOD_NAMES:
            raise ValueError(f'"{name}" is not a method. {list_allowed(name, METHOD_NAMES)}')
    return method


class KeywordSettings(Table):
    method: Annotated[str, AfterValidator(_keyword_method)] = "default"
    options: dict[str, bool | int | float | str] = Field({})

    @property
    def is_classic(self) -> bool:
        return self.method != "default"

    @model_validator(mode="after")
    def _check_options(self) -> Self:
        """Checks the default method's options. A classic method checks its own."""
        for name, value in () if self.is_classic else self.options.items():
            if name != "threshold" or not (isinstance(value, float) and 0 < value < 1):
                raise ValueError("the default method has one option: threshold, a number between 0 and 1.")
        return self


class ArchiveSettings(Table):
    min_free_gigabytes: float = Field(1, ge=0)
    keep_days: int | None = Field(None, ge=1, le=100_000)
    max_gigabytes: float | None = Field(None, gt=0)


class SiteSettings(Table):
    title: NonEmptyText = "Newsblaster"
    country: Country = UNITED_STATES
    language: Language = "en"
    url: WebAddress | None = None
    feedback_url: WebAddress | None = None
    days: int | None = Field(None, ge=1, le=100_000)
    indexable: bool = False
    templates: NonEmptyText | None = None
