"""A whole config, and what follows from it."""

import re
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from pydantic import Field, PrivateAttr, model_validator

from newsblaster.config.home import resolve_site_tasks
from newsblaster.config.locales import find_country
from newsblaster.config.notify import FollowSettings, NotifySettings
from newsblaster.config.server import ServerSettings
from newsblaster.config.settings import (
    ArchiveSettings,
    ComputeSettings,
    CrawlSettings,
    KeywordSettings,
    ModelSettings,
    ScheduleSettings,
    SiteSettings,
    SourceSettings,
)
from newsblaster.config.table import Table
from newsblaster.config.tasks import TaskSettings, TaskTables, find_label
from newsblaster.errors import InputError, list_allowed
from newsblaster.identifiers import to_id
from pipeline.classify.records import Task
from pipeline.classify.taxonomy import UNITED_STATES, US_LABEL, WORLD_LABEL

HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")


class Config(Table):
    sources: tuple[SourceSettings, ...] = ()
    crawl: CrawlSettings = CrawlSettings()
    schedule: ScheduleSettings = ScheduleSettings()
    models: ModelSettings = ModelSettings()
    compute: ComputeSettings = ComputeSettings()
    keywords: KeywordSettings = KeywordSettings()
    archive: ArchiveSettings = ArchiveSettings()
    site: SiteSettings = SiteSettings()
    server: ServerSettings = ServerSettings()
    notify: NotifySettings = NotifySettings()
    follow: FollowSettings = FollowSettings()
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
    def active_sources(self) -> list[SourceSettings]:
        return [source for source in self.sources if not source.paused]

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
    def named_text_model(self) -> str | Path | None:
        """The text model if the config names one, which then serves every language."""
        return self.text_model if "text" in self.models.model_fields_set else None

    @property
    def has_image_model(self) -> bool:
        return self.models.image.lower() != "none"

    @property
    def image_model(self) -> str | Path | None:
        return self._model("models.image", self.models.image) if self.has_image_model else None

    @property
    def name_model(self) -> str | Path | None:
        return None if self.models.names.lower() == "none" else self._model("models.names", self.models.names)

    @cached_property
    def tasks(self) -> dict[str, Task]:
        """The tasks by id, with parents before their children."""
        return resolve_site_tasks(self.task_settings, self.site.country, self.site.language)

    def check_environment(self) -> None:
        """Fails at once on a folder or a time zone that a run would miss only near its end."""
        _ = self.templates, self.text_model, self.image_model, self.name_model, self.schedule.zone
        self.check_folders()

    def check_folders(self) -> None:
        """Refuses links or mounts by which the site would expose the archive or the config."""
        for inner, outer in (self.data, self.output), (self.path, self.output), (self.output, self.data):
            if is_within(inner, outer):
                raise InputError(
                    f"{inner} is the same as {outer} or lies inside it. All of output/ is public, so it "
                    "needs a folder of its own, apart from the archive and the config."
                )

    def settings_of(self, task: str) -> TaskSettings:
        return self.task_settings.get(task, TaskSettings())

    @property
    def world_section(self) -> str:
        return self.settings_of("section").renamed.get(WORLD_LABEL, WORLD_LABEL)

    def section_of(self, source: SourceSettings) -> str:
        """The id of a source's section, which may be given by its name, a former id or a country."""
        task, settings = self.tasks["section"], self.settings_of("section")
        given = to_id(source.section)
        if not given or given in settings.removed:
            return ""
        is_abroad = given == US_LABEL and task.country != UNITED_STATES  # even if `us` was renamed
        if section := (not is_abroad and settings.renamed.get(given)) or find_label(task, given):
            return section
        if country := find_country(source.section):
            section = task.home if country == task.country else self.world_section
            return section if section in task.labels else ""
        raise ValueError(
            f'sources "{source.name}": "{source.section}" is not a section. '
            + list_allowed(given, task.labels)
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


TABLES_BY_KEY = {
    key: name
    for name, field in Config.model_fields.items()
    if isinstance(field.default, Table)
    for key in type(field.default).model_fields
}


def is_within(path: Path, folder: Path) -> bool:
    """Follows links, also to folders that do not exist yet, and knows a folder that is mounted twice."""
    path, folder = path.resolve(), folder.resolve()
    return path.is_relative_to(folder) or (
        folder.exists() and any(above.exists() and above.samefile(folder) for above in (path, *path.parents))
    )
