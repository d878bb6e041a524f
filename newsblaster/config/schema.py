"""What a config may hold, and the defaults."""

import re
from datetime import datetime, time, tzinfo
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Self
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo, available_timezones

from pydantic import AfterValidator, BeforeValidator, Field, PrivateAttr, StringConstraints, model_validator
from tzlocal import get_localzone

from crawler.records import Manners
from newsblaster.config.table import Table
from newsblaster.config.tasks import TaskSettings, TaskTables, find_label, resolve_tasks
from newsblaster.errors import InputError, choices, near_miss
from newsblaster.names import as_id
from pipeline.categorize.records import Task
from pipeline.defaults import IMAGE_MODEL, TEXT_MODEL

MANNERS = Manners()
HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")
SCHEDULER = re.compile(r"(?:(tcp|tls)://)?([\w.-]+|\[[\da-f:]+\])(?::(\d{1,5}))?/?")
CLOCK = re.compile(r"(\d{1,2})(?:[:.](\d\d)(?::00)?)?\s*(?:([ap])\.?m\.?)?", re.IGNORECASE)


def _web_address(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        guess = "" if "://" in url else f' Did you mean "https://{url}"?'
        raise ValueError(f'"{url}" is not an address that starts with http:// or https://.{guess}')
    return url


def _time_of_day(value: object) -> object:
    if isinstance(value, time):
        return value
    if match := CLOCK.fullmatch(str(value).strip()) if isinstance(value, str | int) else None:
        hour, minute, half = int(match[1]), int(match[2] or 0), (match[3] or "").lower()
        if minute < 60 and hour <= (12 if half else 23):
            return time(hour % 12 + 12 * (half == "p") if half else hour, minute)
    raise ValueError(f'"{value}" is not a time of day, such as "05:00" or "5:30 pm".')


def _time_zone(name: str) -> str:
    known = {zone.lower(): zone for zone in available_timezones()}
    if (zone := known.get(name.lower().replace(" ", "_"))) is None:
        raise ValueError(
            f'"{name}" is not a time zone, such as "Europe/Paris". {near_miss(name, known.values())}'
        )
    return zone


def _scheduler_address(address: str) -> str:
    match = SCHEDULER.fullmatch(address.lower())
    if not match or not 0 < (port := int(match[3] or 8786)) < 2**16:
        raise ValueError(
            f'"{address}" is not the address of a Dask scheduler, such as "tcp://10.0.0.5:8786".'
        )
    return f"{match[1] or 'tcp'}://{match[2]}:{port}"


WebAddress = Annotated[str, AfterValidator(_web_address)]
Words = Annotated[str, StringConstraints(min_length=1)]


class SourceSettings(Table):
    name: Words
    url: WebAddress
    section: str = ""

    @property
    def shown_url(self) -> str:
        """Without a password."""
        parts = urlsplit(self.url)
        return parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()


class CrawlSettings(Table):
    delay: float = Field(MANNERS.delay, ge=0, le=3600)
    max_articles_per_source: int = Field(MANNERS.max_articles_per_source, ge=1)
    timeout: float = Field(MANNERS.timeout, gt=0, le=3600)
    contact: str = Field("", pattern=r"^[ -~]*$")

    @property
    def manners(self) -> Manners:
        return Manners(**self.model_dump())


class ScheduleSettings(Table):
    poll_minutes: int = Field(60, ge=0, le=24 * 60)
    publish_at: Annotated[time, BeforeValidator(_time_of_day)] = time(5)
    timezone: Annotated[str, AfterValidator(_time_zone)] | None = None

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
    text: Words = TEXT_MODEL
    image: Words = IMAGE_MODEL


class ComputeSettings(Table):
    scheduler: Annotated[str, AfterValidator(_scheduler_address)] | None = None


def _keyword_method(name: str) -> str:
    if (method := as_id(name).replace("_", "-")) != "default":
        from pipeline.annotate.methods import METHOD_NAMES

        if method not in METHOD_NAMES:
            raise ValueError(f'"{name}" is not a method. {choices(name, METHOD_NAMES)}')
    return method


class KeywordSettings(Table):
    method: Annotated[str, AfterValidator(_keyword_method)] = "default"
    options: dict[str, bool | int | float | str] = Field({})

    @property
    def is_classic(self) -> bool:
        return self.method != "default"

    @model_validator(mode="after")
    def _check_options(self) -> Self:
        """A classic method checks its own."""
        for name, value in () if self.is_classic else self.options.items():
            if name != "threshold" or not (isinstance(value, float) and 0 < value < 1):
                raise ValueError("the default method has one option: threshold, a number between 0 and 1.")
        return self


class ArchiveSettings(Table):
    min_free_gigabytes: float = Field(1, ge=0)
    keep_days: int | None = Field(None, ge=1, le=100_000)
    max_gigabytes: float | None = Field(None, gt=0)


class SiteSettings(Table):
    title: Words = "Newsblaster"
    url: WebAddress | None = None
    feedback_url: WebAddress | None = None
    indexable: bool = False
    templates: Words | None = None


class Config(Table):
    sources: tuple[SourceSettings, ...] = Field(min_length=1)
    crawl: CrawlSettings = CrawlSettings()
    schedule: ScheduleSettings = ScheduleSettings()
    models: ModelSettings = ModelSettings()
    compute: ComputeSettings = ComputeSettings()
    keywords: KeywordSettings = KeywordSettings()
    archive: ArchiveSettings = ArchiveSettings()
    site: SiteSettings = SiteSettings()
    task_settings: TaskTables = Field({}, alias="tasks")

    _path: Path = PrivateAttr()

    def model_post_init(self, context: Any) -> None:
        self._path = context["path"]

    @model_validator(mode="after")
    def _check_sources(self) -> Self:
        first_named: dict[str, str] = {}
        for source in self.sources:
            if source.url in first_named:
                raise ValueError(f'sources: "{first_named[source.url]}" and "{source.name}" share one url.')
            first_named[source.url] = source.name
        for source in self.sources:
            self.section_of(source)
        return self

    @property
    def path(self) -> Path:
        return self._path

    @property
    def data(self) -> Path:
        return self._path.parent / "data"

    @property
    def output(self) -> Path:
        return self._path.parent / "output"

    @property
    def templates(self) -> Path | None:
        return self._folder("site.templates", self.site.templates) if self.site.templates else None

    @property
    def text_model(self) -> str | Path:
        return self._model("models.text", self.models.text)

    @property
    def sees(self) -> bool:
        return self.models.image.lower() != "none"

    @property
    def image_model(self) -> str | Path | None:
        return self._model("models.image", self.models.image) if self.sees else None

    @cached_property
    def tasks(self) -> dict[str, Task]:
        """By id, parents before their children."""
        return resolve_tasks(self.task_settings)

    def check_surroundings(self) -> None:
        """Fails at once on a folder or a time zone that a run would miss only near its end."""
        _ = self.templates, self.text_model, self.image_model, self.schedule.zone

    def settings_of(self, task: str) -> TaskSettings:
        return self.task_settings.get(task, TaskSettings())

    def section_of(self, source: SourceSettings) -> str:
        """The id of a source's section, which may be given by its name or a former id."""
        task, settings = self.tasks["section"], self.settings_of("section")
        given = as_id(source.section)
        if not given or given in settings.removed:
            return ""
        if section := settings.renamed.get(given) or find_label(task, given):
            return section
        raise ValueError(
            f'sources "{source.name}": "{source.section}" is not a section. {choices(given, task.labels)}'
        )

    def edition_date(self, moment: datetime) -> str:
        return moment.astimezone(self.schedule.zone).date().isoformat()

    def _model(self, key: str, name: str) -> str | Path:
        on_hub = HUB_NAME.fullmatch(name) and not (self._path.parent / name).is_dir()
        return name if on_hub else self._folder(key, name)

    def _folder(self, key: str, name: str) -> Path:
        if not (folder := self._path.parent / Path(name).expanduser()).is_dir():
            raise InputError(f"{self._path}: {key}: there is no folder {folder}.")
        return folder
