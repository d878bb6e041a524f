"""The archive as rows for other programs."""

from collections.abc import Callable, Iterator
from dataclasses import asdict
from typing import Any

from newsblaster.store import keywords
from newsblaster.store import labels as stored_labels
from newsblaster.store.archive import Archive, parse_json_columns
from newsblaster.store.genres import GENRE

ExportRow = dict[str, Any]


def export_articles(archive: Archive) -> Iterator[ExportRow]:
    return _rows(
        archive,
        f"""SELECT id, url, outlet AS source, title, published, fetched, authors, language, publisher_section,
            summary, text, story, (
                SELECT json_group_array(json_object(
                    'photo', photo, 'url', url, 'caption', caption, 'credit', credit, 'alt', alt
                )) FROM (SELECT * FROM appearances WHERE article = articles.id ORDER BY position)
            ) AS images, iif(published ISNULL, NULL, precision) AS precision, utc_offset, revision, revised,
            withdrawn, {GENRE} AS genre
        FROM articles ORDER BY id""",
        "authors",
        "images",
    )


def export_photos(archive: Archive) -> Iterator[ExportRow]:
    rows = _rows(
        archive,
        """SELECT id, width, height, first_seen, file,
            (SELECT json_group_object(task, label) FROM effective_labels WHERE item = id) AS labels,
            (SELECT json_group_object(task, confidence) FROM effective_labels WHERE item = id) AS confidences
        FROM photos WHERE NOT placeholder ORDER BY rowid""",
        "labels",
        "confidences",
    )
    for row in rows:
        words = [keyword.word for keyword in keywords.get_effective(archive, row["id"])]
        yield row | {"file": str(archive.thumbnail(row["file"], "large")), "keywords": words}


def export_stories(archive: Archive) -> Iterator[ExportRow]:
    rows = _rows(
        archive,
        """SELECT id, title, label AS section, confidence, summary AS sentences, whats_new, outlets, started,
            updated, follows
        FROM summarized_stories LEFT JOIN effective_labels ON item = CAST(id AS TEXT) AND task = 'section'
        ORDER BY id""",
        "sentences",
        "whats_new",
    )
    return (row | {"summary": " ".join(cited["text"] for cited in row["sentences"])} for row in rows)


def export_labels(archive: Archive) -> Iterator[ExportRow]:
    return map(asdict, stored_labels.get_all(archive))


def count_totals(archive: Archive) -> dict[str, int]:
    return dict(
        archive.db.execute(
            """SELECT
                (SELECT count(*) FROM articles) AS articles,
                (SELECT count(*) FROM stories WHERE merged_into IS NULL) AS stories,
                (SELECT count(*) FROM photos WHERE NOT placeholder) AS photos,
                (SELECT count(*) FROM labels WHERE status = 'pending') AS pending_labels,
                (SELECT count(DISTINCT key) FROM article_links) AS waiting_pages"""
        ).fetchone()
    )


EXPORTERS: dict[str, Callable[[Archive], Iterator[ExportRow]]] = {
    "articles": export_articles,
    "photos": export_photos,
    "stories": export_stories,
    "labels": export_labels,
}


def _rows(archive: Archive, query: str, *json_columns: str) -> Iterator[ExportRow]:
    return (parse_json_columns(row, *json_columns) for row in archive.db.execute(query))
