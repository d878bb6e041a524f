"""Searches by words, and describes each result. No model is loaded for this."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from newsblaster.search import excerpts
from newsblaster.search.excerpts import MAX_EXCERPT_LENGTH, MAX_REVEALED_LENGTH, Excerpt, ExcerptBudget
from newsblaster.search.terms import parse_terms
from newsblaster.store import photo_revisions, shown_keywords, text_index, text_search
from newsblaster.store.archive import Archive, snapshot
from newsblaster.store.filters import SearchFilters
from newsblaster.store.text_search import Kind, Order, Term, WordMatch, WordSearch
from pipeline.progress import Progress, silent

Row = dict[str, Any]
T = TypeVar("T")


class Results(list[T]):
    """One page of results. `total` counts the matches on all pages."""

    def __init__(self, rows: Iterable[T], total: int) -> None:
        super().__init__(rows)
        self.total = total


def search_words(
    archive: Archive,
    kind: Kind,
    query: str,
    filters: SearchFilters,
    order: Order = "relevance",
    start: int = 0,
    limit: int | None = None,
    budget: ExcerptBudget | None = None,
    progress: Progress = silent,
) -> Results[Row]:
    terms = parse_terms(query)
    text_index.update_unless_busy(archive, progress)
    with snapshot(archive):
        search = WordSearch(archive, kind, terms, filters)
        total = search.count()
        matches = search.get_page(order, start, total if limit is None else min(start + limit, total))
        return Results((_describe(archive, kind, match, terms, filters, budget) for match in matches), total)


def find_matching_photos(archive: Archive, query: str, filters: SearchFilters) -> set[str]:
    text_index.update_unless_busy(archive)
    return WordSearch(archive, "photos", parse_terms(query), filters).get_ids()


def describe_photo(archive: Archive, photo: str, filters: SearchFilters, article: int | None = None) -> Row:
    [current] = photo_revisions.get_current(archive, [photo])
    return {
        "caption": current.caption,
        "keywords": [keyword.word for keyword in shown_keywords.get_by_photo(archive, photo)],
        **text_search.get_appearance(archive, photo, filters, article),
        "file": str(archive.thumbnail(current.file, "large")),
    }


def _describe(
    archive: Archive,
    kind: Kind,
    match: WordMatch,
    terms: Sequence[Term],
    filters: SearchFilters,
    budget: ExcerptBudget | None,
) -> Row:
    article = text_search.get_article_fields(archive, match.article)
    max_snippet, edits = article.pop("max_snippet"), article.pop("edits")
    heading, body, byline = text_index.get_document(archive, match.article, match.position) or ("", "", "")
    if kind == "photos":
        fields = {"caption": heading, "credit": byline, "names": body}
        row = describe_photo(archive, match.id, filters, match.article)
        row["caption"] = heading or row["caption"]  # the one that goes with the outlet and the credit
    else:
        fields = {"title": heading, "authors": byline, "text": body}
        row = article | {"article": match.article}
        if kind == "stories":
            row["title"] = text_search.get_story_title(archive, match.id) or heading
    field, excerpt = _explain(fields, terms, max_snippet, budget, (match.article, edits))
    score = round(1 + match.score / (1 + match.score), 3)  # above that of any photo that only resembles
    explanation = {"field": field, "excerpt": excerpt.text, "highlights": list(excerpt.highlights)}
    return {"id": match.id, "score": score, "match": True} | row | explanation


def _explain(
    fields: dict[str, str],
    terms: Sequence[Term],
    max_snippet: int | None,
    budget: ExcerptBudget | None,
    key: tuple[int, int],
) -> tuple[str, Excerpt]:
    """Returns the field that has the most terms, and as much of it as its publisher lets us quote."""
    occurrences = {field: excerpts.find_occurrences(text, terms) for field, text in fields.items()}
    field = max(fields, key=lambda field: excerpts.count_terms(occurrences[field]))
    text, found = fields[field], occurrences[field]
    limit = MAX_REVEALED_LENGTH
    if max_snippet is not None and field in ("text", "caption"):
        limit = min(limit, max_snippet)
    if field == "caption":  # no more than the beginning, which the photo's page shows
        found = [match for match in found if match.end <= limit]
        text = text[:limit]
    if field == "text" and budget:
        limit = min(limit, len(text) // 2)
    if not found:
        return field, Excerpt()
    start, end = excerpts.choose_passage(text, found, min(limit, MAX_EXCERPT_LENGTH))
    if field == "text" and budget and not budget.try_reveal(key, start, end, limit):
        return field, Excerpt()
    return field, excerpts.cut_excerpt(text, found, start, end)
