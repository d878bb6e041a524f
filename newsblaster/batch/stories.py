"""Reads rows as articles and stories."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from newsblaster.batch.languages import read_language
from newsblaster.formats.dates import parse_date_column
from newsblaster.formats.rows import Row
from pipeline.stories import StoryArticle


def read_articles(rows: Sequence[Row]) -> list[StoryArticle]:
    return [
        StoryArticle(row.text("title"), row.text("text"), published, row.text("source"), read_language(row))
        for row, published in zip(rows, parse_date_column(rows, "published"), strict=True)
    ]


def read_stories(rows: Sequence[Row]) -> list[tuple[Any, list[StoryArticle]]]:
    """Returns each story's id and articles. A row is a story, or an article that names its story."""
    if any("articles" in row.fields for row in rows):
        return [(row.id, read_articles(row.nested("articles"))) for row in rows]
    grouped = defaultdict(list)
    for row, article in zip(rows, read_articles(rows), strict=True):
        if not row.text("story"):
            raise row.error('"story" is empty.')
        grouped[row.fields["story"]].append(article)
    return list(grouped.items())
