"""`cluster` groups the articles of a file into stories."""

from newsblaster.batch.stories import read_articles
from newsblaster.cli.context import load_encoders, load_optional_config
from newsblaster.cli.options import InputFile, OptionalConfigFile
from newsblaster.cli.progress import showing_progress
from newsblaster.cli.terminal import print_rows
from newsblaster.formats.rows import read_rows
from pipeline import stories


def cluster(file: InputFile, config_file: OptionalConfigFile = None) -> None:
    rows = read_rows(file, ("title", "text"))
    with showing_progress() as progress:
        found = stories.cluster(
            read_articles(rows), load_encoders(load_optional_config(config_file), progress), progress=progress
        )
    print_rows({"id": row.id, "story": story} for row, story in zip(rows, found.stories, strict=True))
