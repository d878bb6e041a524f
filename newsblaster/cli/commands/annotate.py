"""`annotate` gives keywords to the photos of a file."""

from pathlib import Path
from typing import Annotated

import typer

from newsblaster.batch.annotate import annotate_file, parse_annotator_spec
from newsblaster.cli.context import load_encoders, load_optional_config
from newsblaster.cli.options import Features, InputFile, OptionalConfigFile, Options
from newsblaster.cli.progress import showing_progress
from newsblaster.cli.terminal import print_rows


def annotate(
    file: InputFile,
    train: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Learn these rows' keywords or captions, not the built-in words."),
    ] = None,
    method: Annotated[str, typer.Option(metavar="M", help="An annotator.")] = "default",
    features: Features = None,
    masks: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Also name regions, in DIR/<id>.png.")
    ] = None,
    option: Options = None,
    config_file: OptionalConfigFile = None,
) -> None:
    spec = parse_annotator_spec(method, features, option)
    with showing_progress() as progress:
        encoders = load_encoders(load_optional_config(config_file), progress)
        print_rows(annotate_file(file, train, spec, masks, encoders, progress))
