"""`classify` classifies the articles or photos of a file."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from newsblaster.batch.classify import SAMPLE_FIELDS, build_model, parse_method_spec, read_sample
from newsblaster.cli.context import load_encoders, load_optional_config
from newsblaster.cli.options import InputFile, OptionalConfigFile, Options, TaskName
from newsblaster.cli.progress import showing_progress
from newsblaster.cli.terminal import print_rows
from newsblaster.formats.rows import read_rows


def classify(
    file: InputFile,
    task: TaskName,
    train: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Learn from these rows' labels alone.")
    ] = None,
    method: Annotated[str | None, typer.Option(metavar="M", help="Without it, Newsblaster picks.")] = None,
    option: Options = None,
    config_file: OptionalConfigFile = None,
) -> None:
    rows, config = read_rows(file, SAMPLE_FIELDS), load_optional_config(config_file)
    samples = [read_sample(row) for row in rows]
    with showing_progress() as progress:
        predictions = build_model(
            task, train, parse_method_spec(method, option), config, load_encoders(config, progress)
        ).predict(samples)
    print_rows({"id": row.id} | asdict(found) for row, found in zip(rows, predictions, strict=True))
