"""Rows as articles and stories."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from newsblaster.files.dates import dates_in
from newsblaster.files.rows import Row
from pipeline.stories import Document


def documents_in(rows: Sequence[Row]) -> list[Document]:
    return [
        Document(row.text("title"), row.text("text"), published, row.text("source"), row.text("language"))
        for row, published in zip(rows, dates_in(rows, "published"), strict=True)
    ]


def stories_in(rows: Sequence[Row]) -> list[tuple[Any, list[Document]]]:
    """Each story's id and articles, from rows that are stories or from rows that name theirs."""
    if any("articles" in row.fields for row in rows):
        return [(row.id, documents_in(row.nested("articles"))) for row in rows]
    grouped = defaultdict(list)
    for row, document in zip(rows, documents_in(rows), strict=True):
        if not row.text("story"):
            raise row.error('"story" is empty.')
        grouped[row.fields["story"]].append(document)
    return list(grouped.items())
