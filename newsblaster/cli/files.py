"""Commands that work on files, with the same code and defaults as a run, but with no archive."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from newsblaster.cli.options import InputFile, OptionalConfigFile, Options, TaskName
from newsblaster.cli.terminal import print_rows, showing_progress
from pipeline.progress import Progress

if TYPE_CHECKING:
    from newsblaster.config import Config
    from pipeline.encoders import Encoders

app = typer.Typer()


@app.command()
def extract(
    inputs: Annotated[
        list[str], typer.Argument(metavar="INPUT...", help="HTML files, URLs, or rows with id, url and path.")
    ],
) -> None:
    """Print the text, date, authors and photos of article pages."""
    from newsblaster.batch.extract import extract_all

    with showing_progress() as progress:
        print_rows(extract_all(inputs, progress))


@app.command()
def cluster(file: InputFile, config: OptionalConfigFile = None) -> None:
    """Group articles into stories. Rows have id, title, text, and optionally published and source."""
    from newsblaster.batch.stories import read_articles
    from newsblaster.formats.rows import read_rows
    from pipeline import stories

    rows = read_rows(file, ("title", "text"))
    with showing_progress() as progress:
        found = stories.cluster(
            read_articles(rows), load_encoders(optional_config(config), progress), progress=progress
        )
    print_rows({"id": row.id, "story": story} for row, story in zip(rows, found.stories, strict=True))


@app.command()
def summarize(
    file: InputFile,
    words: Annotated[int, typer.Option(min=1, metavar="N", help="The length to aim for.")] = 80,
) -> None:
    """Summarize stories in cited sentences. Rows have id and articles, or are articles with a story."""
    from newsblaster.batch.stories import read_stories
    from newsblaster.formats.rows import read_rows
    from pipeline import stories

    print_rows(
        {
            "id": story,
            "title": stories.choose_headline(documents) if documents else "",
            "sentences": [sentence._asdict() for sentence in stories.summarize(documents, words)],
        }
        for story, documents in read_stories(read_rows(file, ("articles", "story")))
    )


@app.command()
def classify(
    file: InputFile,
    task: TaskName,
    train: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Learn from these rows' labels alone.")
    ] = None,
    method: Annotated[str | None, typer.Option(metavar="M", help="Without it, Newsblaster picks.")] = None,
    option: Options = None,
    config: OptionalConfigFile = None,
) -> None:
    """Put articles or photos in categories. Rows have id and any of title, text, caption and image."""
    from newsblaster.batch.classify import ITEM_FIELDS, model_for, read_sample, recipe_of
    from newsblaster.formats.rows import read_rows

    rows, settings = read_rows(file, ITEM_FIELDS), optional_config(config)
    items = [read_sample(row) for row in rows]
    with showing_progress() as progress:
        predictions = model_for(
            task, train, recipe_of(method, option), settings, load_encoders(settings, progress)
        ).predict(items)
    print_rows({"id": row.id} | asdict(found) for row, found in zip(rows, predictions, strict=True))


def optional_config(path: Path | None) -> "Config | None":
    from newsblaster.config import load_config

    return load_config(path) if path else None


def load_encoders(config: "Config | None", progress: Progress) -> "Encoders":
    from pipeline.encoders import Encoders

    if config is None:
        return Encoders(progress=progress)
    return Encoders(config.text_model, config.image_model, progress=progress)
