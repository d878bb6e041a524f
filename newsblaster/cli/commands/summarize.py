"""`summarize` summarizes the stories of a file."""

from typing import Annotated

import typer

from newsblaster.batch.stories import read_stories
from newsblaster.cli.options import InputFile
from newsblaster.cli.terminal import print_rows
from newsblaster.formats.rows import read_rows
from pipeline import stories


def summarize(
    file: InputFile,
    words: Annotated[int, typer.Option(min=1, metavar="N", help="The length to aim for.")] = 80,
) -> None:
    print_rows(
        {
            "id": story,
            "title": stories.choose_headline(articles) if articles else "",
            "sentences": [sentence._asdict() for sentence in stories.summarize(articles, words)],
        }
        for story, articles in read_stories(read_rows(file, ("articles", "story")))
    )
