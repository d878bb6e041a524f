"""Commands that put words to pictures, and pictures to words."""

from pathlib import Path
from typing import Annotated

import typer

from newsblaster.cli.archive import working
from newsblaster.cli.files import load_encoders, optional_config
from newsblaster.cli.options import DEFAULT_CONFIG, InputFile, OptionalConfigFile, Options
from newsblaster.cli.terminal import print_rows, showing_progress

Features = Annotated[
    str | None,
    typer.Option(metavar="F", help="For a classic annotator: classic, its paper's own, or siglip."),
]

app = typer.Typer()


@app.command()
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
    config: OptionalConfigFile = None,
) -> None:
    """Give photos keywords, and name their regions. Rows have id and image."""
    from newsblaster.batch.annotate import annotate_file, parse_annotator_spec

    choice = parse_annotator_spec(method, features, option)
    with showing_progress() as progress:
        encoders = load_encoders(optional_config(config), progress)
        print_rows(annotate_file(file, train, choice, masks, encoders, progress))


@app.command()
def illustrate(
    file: InputFile,
    photos: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Rows with id, image, caption. Without it, the archive."),
    ] = None,
    config: OptionalConfigFile = None,
) -> None:
    """Find the ten best photos for passages. Rows have id and text."""
    from newsblaster.batch.illustrate import illustrate_file

    if photos is None:
        from newsblaster.batch.illustrate import illustrate_from_archive

        with working(config or DEFAULT_CONFIG) as context:
            print_rows(illustrate_from_archive(file, context.config, context.archive, context.progress))
        return
    with showing_progress() as progress:
        print_rows(illustrate_file(file, photos, load_encoders(optional_config(config), progress), progress))
