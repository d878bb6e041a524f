"""`export` prints a part of the archive."""

from collections.abc import Callable, Iterable, Mapping
from enum import StrEnum, auto
from typing import Annotated, Any

import typer

from newsblaster.api import ArchiveReader
from newsblaster.cli import filter_options as by
from newsblaster.cli.options import DEFAULT_CONFIG, ConfigFile
from newsblaster.cli.terminal import print_csv, print_rows


class ExportPart(StrEnum):
    ARTICLES = auto()
    PHOTOS = auto()
    STORIES = auto()
    LABELS = auto()


EXPORTS: dict[ExportPart, Callable[..., Iterable[Mapping[str, Any]]]] = {
    ExportPart.ARTICLES: ArchiveReader.articles,
    ExportPart.PHOTOS: ArchiveReader.photos,
    ExportPart.STORIES: ArchiveReader.stories,
    ExportPart.LABELS: ArchiveReader.labels,
}


def export(
    part: Annotated[ExportPart, typer.Argument(case_sensitive=False)],
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV, with lists as JSON.")] = False,
    labels: by.LabelFilter = None,
    outlet: by.OutletFilter = "",
    section: by.SectionFilter = "",
    language: by.LanguageFilter = "",
    first_day: by.FirstDay = "",
    last_day: by.LastDay = "",
    config_file: ConfigFile = DEFAULT_CONFIG,
) -> None:
    with ArchiveReader(config_file) as reader:
        rows = EXPORTS[part](
            reader,
            labels=labels,
            outlet=outlet,
            section=section,
            language=language,
            first_day=first_day,
            last_day=last_day,
        )
        (print_csv if as_csv else print_rows)(rows)
