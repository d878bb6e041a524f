"""The archive as rows for other programs."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from itertools import zip_longest
from typing import Any

from newsblaster.store import keywords
from newsblaster.store import labels as stored_labels
from newsblaster.store.archive import Archive, parse_json_columns
from newsblaster.store.filters import (
    NO_FILTERS,
    SearchFilters,
    article_condition,
    get_matching_photos,
    select_photos,
)
from newsblaster.store.genres import GENRE
from newsblaster.store.items import article_item

ExportRow = dict[str, Any]


def export_articles(archive: Archive, filters: SearchFilters = NO_FILTERS) -> Iterator[ExportRow]:
    condition, values = article_condition(filters)
    return _rows(
        archive,
        f"""SELECT id, url, outlet AS source, title, published, fetched, authors, language, publisher_section,
            summary, text, story, (
                SELECT json_group_array(json_object(
                    'photo', photo, 'url', url, 'caption', caption, 'credit', credit, 'alt', alt
                )) FROM (SELECT * FROM appearances WHERE article = articles.id ORDER BY position)
            ) AS images, iif(published ISNULL, NULL, precision) AS precision, utc_offset, revision, revised,
            withdrawn, {GENRE} AS genre
        FROM articles WHERE {condition} ORDER BY id""",
        values,
        "authors",
        "images",
    )


def export_photos(archive: Archive, filters: SearchFilters = NO_FILTERS) -> Iterator[ExportRow]:
    matching, values = select_photos(filters)
    rows = _rows(
        archive,
        f"""SELECT id, width, height, first_seen, file,
            (SELECT json_group_object(task, label) FROM effective_labels WHERE item = id) AS labels,
            (SELECT json_group_object(task, confidence) FROM effective_labels WHERE item = id) AS confidences
        FROM photos WHERE NOT placeholder {f"AND id IN ({matching})" if values else ""} ORDER BY rowid""",
        values,
        "labels",
        "confidences",
    )
    for row in rows:
        words = [keyword.word for keyword in keywords.get_effective(archive, row["id"])]
        file = str(archive.thumbnail(row["file"], "large"))
        yield row | {"file": file, "keywords": words} | _get_attribution(archive, row["id"], filters)


def _get_attribution(archive: Archive, photo: str, filters: SearchFilters) -> ExportRow:
    """Returns a photo's first captioned use among those that meet the filters."""
    condition, values = article_condition(replace(filters, labels=(), story_labels=()))
    query = f"""SELECT caption_or_alt, credit, outlet, articles.url, images.url
        FROM images CROSS JOIN articles ON articles.id = article WHERE photo = ? AND {condition}
        ORDER BY caption_or_alt = '', latest_time, article, position LIMIT 1"""
    row = archive.db.execute(query, (photo, *values)).fetchone() or ()
    return dict(zip_longest(("caption", "credit", "outlet", "url", "image_url"), row))


def export_stories(archive: Archive, filters: SearchFilters = NO_FILTERS) -> Iterator[ExportRow]:
    condition, values = article_condition(filters)
    rows = _rows(
        archive,
        f"""SELECT id, title, label AS section, confidence, summary AS sentences, whats_new, outlets, started,
            updated, follows
        FROM summarized_stories LEFT JOIN effective_labels ON item = CAST(id AS TEXT) AND task = 'section'
        {f"WHERE id IN (SELECT story FROM articles WHERE {condition})" if values else ""} ORDER BY id""",
        values,
        "sentences",
        "whats_new",
    )
    return (row | {"summary": " ".join(cited["text"] for cited in row["sentences"])} for row in rows)


def export_labels(archive: Archive, filters: SearchFilters = NO_FILTERS) -> Iterator[ExportRow]:
    labels = stored_labels.get_all(archive)
    if (photos := get_matching_photos(archive, filters)) is None:
        return map(asdict, labels)
    condition, values = article_condition(filters)
    items = set(photos)
    for article, story in archive.db.execute(f"SELECT id, story FROM articles WHERE {condition}", values):
        items |= {article_item(article), str(story)}
    return (asdict(label) for label in labels if label.item in items)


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


EXPORTERS: dict[str, Callable[..., Iterator[ExportRow]]] = {
    "articles": export_articles,
    "photos": export_photos,
    "stories": export_stories,
    "labels": export_labels,
}


def _rows(archive: Archive, query: str, values: tuple[str, ...], *json_columns: str) -> Iterator[ExportRow]:
    return (parse_json_columns(row, *json_columns) for row in archive.db.execute(query, values))
