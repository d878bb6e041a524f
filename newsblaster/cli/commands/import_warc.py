"""`import` adds the articles and photos of WARC files to the archive."""

from pathlib import Path
from typing import Annotated

import typer

from newsblaster.cli.commands.run import run_and_report
from newsblaster.cli.options import DEFAULT_CONFIG, ConfigFile
from newsblaster.config import load_config
from newsblaster.stages.import_warc import import_warcs


def import_files(
    files: Annotated[list[Path], typer.Argument(metavar="WARC...", exists=True, dir_okay=False)],
    config_file: ConfigFile = DEFAULT_CONFIG,
) -> None:
    run_and_report(load_config(config_file), "import", first=lambda context: import_warcs(context, files))
