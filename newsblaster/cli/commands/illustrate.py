"""`illustrate` finds photos for the passages of a file."""

from pathlib import Path
from typing import Annotated

import typer

from newsblaster.batch.illustrate import illustrate_file, illustrate_from_archive
from newsblaster.cli.context import load_encoders, load_optional_config, open_context
from newsblaster.cli.options import DEFAULT_CONFIG, InputFile, OptionalConfigFile
from newsblaster.cli.progress import showing_progress
from newsblaster.cli.terminal import print_rows


def illustrate(
    file: InputFile,
    photos: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Rows with id, image, caption. Without it, the archive."),
    ] = None,
    config_file: OptionalConfigFile = None,
) -> None:
    if photos is None:
        with open_context(config_file or DEFAULT_CONFIG) as context:
            print_rows(illustrate_from_archive(file, context.config, context.archive, context.progress))
        return
    with showing_progress() as progress:
        print_rows(
            illustrate_file(
                file, photos, load_encoders(load_optional_config(config_file), progress), progress
            )
        )
