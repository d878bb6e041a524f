"""`export` prints a part of the archive."""

from enum import StrEnum, auto
from typing import Annotated

import typer

from newsblaster.cli.archive import open_site
from newsblaster.cli.options import DEFAULT_CONFIG, ConfigFile
from newsblaster.cli.terminal import print_csv, print_rows
from newsblaster.store import exports


class ExportPart(StrEnum):
    ARTICLES = auto()
    PHOTOS = auto()
    STORIES = auto()
    LABELS = auto()


def export(
    part: Annotated[ExportPart, typer.Argument(case_sensitive=False)],
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV, with lists as JSON.")] = False,
    config_file: ConfigFile = DEFAULT_CONFIG,
) -> None:
    with open_site(config_file) as (_, archive):
        (print_csv if as_csv else print_rows)(exports.EXPORTERS[part](archive))
