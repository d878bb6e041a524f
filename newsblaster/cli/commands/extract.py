"""`extract` prints what the extractor finds in article pages."""

from typing import Annotated

import typer

from newsblaster.batch.extract import extract_all
from newsblaster.cli.progress import showing_progress
from newsblaster.cli.terminal import print_rows


def extract(
    inputs: Annotated[
        list[str], typer.Argument(metavar="INPUT...", help="HTML files, URLs, or rows with id, url and path.")
    ],
) -> None:
    with showing_progress() as progress:
        print_rows(extract_all(inputs, progress))
