"""Finds stories, articles and photos by their words."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any, Literal, NamedTuple

from newsblaster.store.archive import Archive, parse_json_columns
from newsblaster.store.articles import LANGUAGE
from newsblaster.store.filters import SearchFilters, article_condition, photo_condition
from newsblaster.store.text_index import ARTICLE_INDEX, ARTICLE_POSITION, CAPTION_INDEX, POSITIONS

Kind = Literal["stories", "articles", "photos"]
Order = Literal["relevance", "newest", "oldest"]

MAX_RANKED = 3000  # the latest matching documents; scoring more would slow a search for a common word
WEIGHTS = "5, 1, 2, 1"  # of the heading, the body, the byline and the other spellings

ARTICLES = "articles INDEXED BY articles_for_search"
IN_ARTICLES = f"{ARTICLE_INDEX}(?) AS found CROSS JOIN {ARTICLES} ON articles.id = found.rowid"
IN_CAPTIONS = f"""{CAPTION_INDEX}(?) AS found CROSS JOIN {ARTICLES} ON articles.id = found.rowid / {POSITIONS}
    CROSS JOIN images ON article = articles.id AND position = found.rowid % {POSITIONS}"""
IS_PUBLISHED = "story NOTNULL AND edition NOTNULL"
# An index has a changed document's former words until the queue is worked off.
CHANGED = "FROM search_queue WHERE heading NOTNULL AND position"
OUTDATED_ARTICLES = f"SELECT article {CHANGED} = {ARTICLE_POSITION}"
OUTDATED_CAPTIONS = f"SELECT article * {POSITIONS} + position {CHANGED} != {ARTICLE_POSITION}"
# For each kind: its id, where its words are, and which documents count.
SCOPES = {
    "stories": ("story", IN_ARTICLES, IS_PUBLISHED),
    "articles": ("articles.id", IN_ARTICLES, "withdrawn ISNULL"),
    "photos": ("photo", IN_CAPTIONS, f"{IS_PUBLISHED} AND +photo IN (SELECT photo FROM photo_revisions)"),
}


class Phrase(NamedTuple):
    """Search words in a row."""

    words: tuple[str, ...]
    is_prefix: bool = False  # whether the last word may go on


# A document matches a term if it has all the phrases of one of the term's alternatives.
Term = Sequence[Sequence[Phrase]]


class WordMatch(NamedTuple):
    """A story, article or photo, and the document by which it matched."""

    id: Any
    article: int
    position: int
    score: float  # BM25, or 0 where it was not computed


class WordSearch:
    """The items of one kind that have every term in one document."""

    def __init__(self, archive: Archive, kind: Kind, terms: Sequence[Term], filters: SearchFilters) -> None:
        self._archive, self._is_photos = archive, kind == "photos"
        self._id, tables, scope = SCOPES[kind]
        condition, values = (photo_condition if self._is_photos else article_condition)(filters)
        outdated = OUTDATED_CAPTIONS if self._is_photos else OUTDATED_ARTICLES
        self._source = f"FROM {tables} WHERE {scope} AND {condition} AND +found.rowid NOT IN ({outdated})"
        self._values = (_to_expression(terms), *values)

    def count(self) -> int:
        return int(self._archive.value(f"SELECT count(DISTINCT {self._id}) {self._source}", *self._values))

    def get_ids(self) -> set[Any]:
        return set(self._archive.column(f"SELECT {self._id} {self._source}", *self._values))

    def get_page(self, order: Order, start: int, stop: int | None) -> list[WordMatch]:
        rows = self._by_date("ASC" if order == "oldest" else "DESC")
        matches = self._distinct(chain(self._by_relevance(), rows) if order == "relevance" else rows)
        return list(islice(matches, start, stop))

    def _by_relevance(self) -> list[Any]:
        index = CAPTION_INDEX if self._is_photos else ARTICLE_INDEX
        query = f"""SELECT {self._id}, found.rowid, -bm25({index}, {WEIGHTS}) {self._source}
            ORDER BY found.rowid DESC LIMIT {MAX_RANKED}"""
        return sorted(self._archive.db.execute(query, self._values), key=lambda row: -row[2])

    def _by_date(self, direction: str) -> Iterator[Any]:
        query = f"""SELECT {self._id}, found.rowid, 0.0 {self._source}
            ORDER BY dated {direction}, found.rowid {direction}"""
        yield from self._archive.db.execute(query, self._values)

    def _distinct(self, rows: Iterable[Any]) -> Iterator[WordMatch]:
        seen = set()
        for item, row, score in rows:
            if item not in seen:
                seen.add(item)
                article, position = divmod(row, POSITIONS) if self._is_photos else (row, ARTICLE_POSITION)
                yield WordMatch(item, article, position, score)


def get_article_fields(archive: Archive, article: int) -> dict[str, Any]:
    query = f"""SELECT title, dated AS date, outlet, url, {LANGUAGE} AS language, story,
        max_snippet, edits,
        (SELECT label FROM effective_labels WHERE item = CAST(story AS TEXT) AND task = 'section') AS section
        FROM articles WHERE id = ?"""
    return dict(archive.db.execute(query, (article,)).fetchone())


def get_story_title(archive: Archive, story: int) -> str | None:
    title: str | None = archive.value("SELECT title FROM summarized_stories WHERE id = ?", story)
    return title


def get_appearance(
    archive: Archive, photo: str, filters: SearchFilters, article: int | None
) -> dict[str, Any]:
    """Returns a photo's labels, and its use in an article or else its first use that meets the filters."""
    condition, values = article_condition(replace(filters, labels=(), story_labels=()))
    query = f"""SELECT dated AS date, outlet, articles.url, credit, story, {LANGUAGE} AS language,
            (SELECT json_group_object(task, label) FROM effective_labels WHERE item = photo) AS labels
        FROM images CROSS JOIN articles ON articles.id = article WHERE photo = ?
        ORDER BY article IS ? DESC, {condition} DESC, latest_time LIMIT 1"""
    return parse_json_columns(archive.db.execute(query, (photo, article, *values)).fetchone(), "labels")


def _to_expression(terms: Sequence[Term]) -> str:
    """Writes an FTS5 query. Search words hold no quotation marks, so none can be read as an operator."""

    def write(phrases: Sequence[Phrase]) -> str:
        return " AND ".join(f'"{" ".join(phrase.words)}"{"*" * phrase.is_prefix}' for phrase in phrases)

    return " AND ".join(f"({' OR '.join(map(write, term))})" for term in terms) or '""'
