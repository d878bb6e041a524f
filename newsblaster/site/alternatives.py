"""Finds what other outlets said of a story, to stand in for a hidden outlet's words and photo."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from newsblaster.site.context import RenderContext
from newsblaster.site.display_photos import DisplayPhoto
from newsblaster.site.quotes import Quote, QuoteBudget, find_headline_source, first_by_outlet
from newsblaster.site.subjects import list_story_subjects
from newsblaster.store import articles, genres
from newsblaster.store.articles import ArticleMetadata
from newsblaster.store.story_versions import Citation, StoryVersion
from pipeline.text.sentences import extract_sentences

MAX_OPENINGS = 3
MAX_PICTURES = 5


class StoryLink(NamedTuple):
    """What a page needs to name a story that it links to."""

    id: int
    headlines: list[Quote]
    subjects: list[str]


def list_headlines(first: Quote, reports: Sequence[ArticleMetadata]) -> list[Quote]:
    """Returns a headline of every outlet: `first`, then those in its language, with the latest news first."""
    latest_first, language = reports[::-1], first.source.language
    ranked = sorted(latest_first, key=lambda a: (a.language != language, a.genre != genres.NEWS))
    return first_by_outlet([first, *(Quote(a.title, a) for a in ranked)], lambda quote: quote.source.outlet)


def list_version_headlines(version: StoryVersion, reports: Sequence[ArticleMetadata]) -> list[Quote]:
    return list_headlines(Quote(version.title, find_headline_source(version, reports)), reports)


def quote_openings(
    context: RenderContext, version: StoryVersion, headlines: Sequence[Quote], budget: QuoteBudget
) -> list[Quote]:
    """Returns the first sentences of a few outlets other than the one that opens a version's summary.

    They stand in better than a summary's later sentences, which lean on those before them.
    """
    opening = {budget.outlet_of(citation["article"]) for citation in version.summary[:1]}
    others = [
        source
        for _, source in headlines
        if source.outlet not in opening
        and source.genre == genres.NEWS
        and source.language == headlines[0].source.language
        and source.edits == version.articles.get(source.id)  # a past edition has no later words
    ]
    openings = []
    for source in others[:MAX_OPENINGS]:
        sentences = extract_sentences(articles.get_text(context.archive, source.id), source.language)
        if sentence := next(sentences, None):
            openings.append(Citation(text=sentence, article=source.id))
    return budget.quote(openings)


def list_pictures(ranked: Iterable[DisplayPhoto]) -> list[DisplayPhoto]:
    """Returns the best photo of each of the first few outlets, with that outlet's caption and credit."""
    uses = (use for photo in ranked for use in photo.alternatives)
    return first_by_outlet(uses, lambda photo: photo.outlet)[:MAX_PICTURES]


def build_story_link(context: RenderContext, story: int) -> StoryLink:
    reports = context.get_articles(story)
    headlines = list_version_headlines(context.get_versions(story)[-1], reports)
    return StoryLink(story, headlines, list_story_subjects(context.archive, story, reports))
