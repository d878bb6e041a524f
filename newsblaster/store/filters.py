"""Narrows searches and exports."""

from dataclasses import dataclass
from datetime import datetime

from newsblaster.store.archive import Archive, to_json_array, to_timestamp
from newsblaster.store.articles import LANGUAGE

Condition = tuple[str, tuple[str, ...]]  # SQL, and its parameters

ARTICLE_IMAGES = "articles CROSS JOIN images ON article = articles.id"
WITH_LABEL = "SELECT item FROM effective_labels WHERE task = ? AND label = ?"
JSON_VALUES = "(SELECT value FROM json_each(?))"


@dataclass(frozen=True)
class SearchFilters:
    """Filters that must all be met by one article, or for a photo, by one article that shows it."""

    labels: tuple[tuple[str, str], ...] = ()  # photos' tasks and their labels
    story_labels: tuple[tuple[str, str], ...] = ()
    outlets: tuple[str, ...] = ()
    since: datetime | None = None
    before: datetime | None = None
    languages: tuple[str, ...] = ()
    hidden_outlets: tuple[str, ...] = ()


NO_FILTERS = SearchFilters()


def article_condition(filters: SearchFilters) -> Condition:
    """Returns a condition on `articles`. Photos' labels keep the articles that show such a photo."""
    conditions = _on_articles(filters)
    if filters.labels:
        labelled, values = _join(_on_photos(filters))
        conditions.append((f"+articles.id IN (SELECT article FROM images WHERE {labelled})", values))
    return _join(conditions)


def photo_condition(filters: SearchFilters) -> Condition:
    """Returns a condition on `articles` joined with `images`."""
    return _join(_on_articles(filters) + _on_photos(filters))


def select_photos(filters: SearchFilters) -> Condition:
    """Returns a query for the ids of the photos that meet the filters."""
    condition, values = photo_condition(filters)
    return f"SELECT DISTINCT photo FROM {ARTICLE_IMAGES} WHERE photo NOTNULL AND {condition}", values


def get_matching_photos(archive: Archive, filters: SearchFilters) -> list[str] | None:
    """Returns the ids of the photos that meet the filters, or None if no filter is set."""
    query, values = select_photos(filters)
    return archive.column(query, *values) if values else None


def get_languages(archive: Archive) -> list[str]:
    return archive.column(f"SELECT DISTINCT {LANGUAGE} AS code FROM articles WHERE code != '' ORDER BY code")


def _on_articles(filters: SearchFilters) -> list[Condition]:
    values = {
        f"outlet IN {JSON_VALUES}": filters.outlets and to_json_array(filters.outlets),
        f"outlet NOT IN {JSON_VALUES}": filters.hidden_outlets and to_json_array(filters.hidden_outlets),
        f"{LANGUAGE} IN {JSON_VALUES}": filters.languages and to_json_array(filters.languages),
        "dated >= ?": filters.since and to_timestamp(filters.since),
        "dated < ?": filters.before and to_timestamp(filters.before),
    }
    in_story = f"+story IN (SELECT CAST(item AS INTEGER) FROM ({WITH_LABEL}))"
    return [
        *((condition, (value,)) for condition, value in values.items() if value),
        *((in_story, label) for label in filters.story_labels),
    ]


def _on_photos(filters: SearchFilters) -> list[Condition]:
    return [(f"+photo IN ({WITH_LABEL})", label) for label in filters.labels]


def _join(conditions: list[Condition]) -> Condition:
    joined = " AND ".join(condition for condition, _ in conditions)
    return f"({joined or 'TRUE'})", tuple(value for _, values in conditions for value in values)
