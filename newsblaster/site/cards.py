"""Builds story cards, which show a story in an edition's lists."""

from collections.abc import Sequence
from typing import NamedTuple

from newsblaster.site import paths
from newsblaster.site.alternatives import list_pictures, list_version_headlines, quote_openings
from newsblaster.site.context import RenderContext
from newsblaster.site.display_labels import display_section
from newsblaster.site.display_photos import DisplayPhoto
from newsblaster.site.quotes import Quote, QuoteBudget, first_by_outlet, without_repeats
from newsblaster.site.subjects import list_story_subjects
from newsblaster.store import editions, effective_labels, genres, stories
from newsblaster.store.articles import ArticleMetadata
from newsblaster.store.effective_labels import EffectiveLabel
from newsblaster.store.story_versions import StoryVersion

CACHED_EDITIONS = 2  # the latest, whose cards a night's build needs several times


class StoryCard(NamedTuple):
    id: int
    title: str
    section: str
    summary: list[Quote]
    whats_new: list[Quote]
    outlets: list[str]
    started: str
    updated: str
    picture: DisplayPhoto | None
    known_time: str  # `updated`, with no more exactness than is known
    revision: str | None  # "corrected" or "updated", if one of its articles was
    revised: str | None
    headline_source: ArticleMetadata
    day: str  # on which its newest article was published
    link: str  # its page, or in a past edition, that day's part of it
    subjects: list[str]
    report_count: int  # of its version, so it grows when the story develops
    absorbed: list[int]  # the stories merged into it, which a reader may have saved or read
    # These three hold the alternatives for a reader who hides an outlet.
    headlines: list[Quote]
    pictures: list[DisplayPhoto]
    openings: list[Quote]
    status: str | None = None  # in an edition: "new", "developed" or "unchanged"

    @property
    def page(self) -> str:
        return paths.story(self.id)

    @property
    def genre(self) -> str:
        return self.headline_source.genre

    @property
    def language(self) -> str:
        return self.headline_source.language

    @property
    def teaser(self) -> list[Quote]:
        """The sentences to show under the headline."""
        return without_repeats(self.whats_new, self.title) or without_repeats(self.summary, self.title)

    def alternatives_to(self, shown: Sequence[Quote]) -> list[Quote]:
        """Returns a sentence of each outlet that has one, and is not among those shown."""
        taken = {quote.source.outlet for quote in shown}
        spare = without_repeats([*self.whats_new, *self.openings, *self.summary], self.title)
        return first_by_outlet((q for q in spare if q.source.outlet not in taken), lambda q: q.source.outlet)


def build_card(context: RenderContext, listed: int, edition: str) -> StoryCard | None:
    """Returns a story's card as of an edition, even if the story has since been updated or merged."""
    if edition not in context.editions[-CACHED_EDITIONS:]:
        return _build_card(context, listed, edition)
    if (listed, edition) not in context.cards:
        context.cards[listed, edition] = _build_card(context, listed, edition)
    return context.cards[listed, edition]


def _build_card(context: RenderContext, listed: int, edition: str) -> StoryCard | None:
    is_past = edition < context.editions[-1]
    if (story := context.get_story(listed)) is None:
        return None
    stored = context.get_versions(listed) or context.get_versions(story.id)
    if (version := next((found for found in reversed(stored) if found.edition <= edition), None)) is None:
        return None
    covered = [a for a in context.get_articles(story.id) if a.id in version.articles]
    # Only the editor's labels take a story out of an edition that has been composed.
    if not (kept := [article for article in covered if article.accepted_genre not in genres.UNLISTED]):
        return None
    shown = [a for a in kept if a.genre not in genres.UNLISTED or a.id == version.headline_article] or kept
    card = build_version_card(context, story.id, version, shown)
    status = _status(context, shown, edition)
    card = card._replace(status=status, whats_new=card.whats_new if status == "developed" else [])
    if not is_past:
        return card
    section = _past_section(context, story.id, listed, edition) or card.section
    return card._replace(id=version.story, section=section, link=f"{card.page}#{paths.day_anchor(card.day)}")


def build_version_card(
    context: RenderContext, story: int, version: StoryVersion, shown: Sequence[ArticleMetadata]
) -> StoryCard:
    """Returns the card of a story's version, apart from any edition."""
    key = story, version.story, version.edition, *(article.id for article in shown)
    return context.version_cards.get(key, lambda: _build_version_card(context, story, version, shown))


def _build_version_card(
    context: RenderContext, story: int, version: StoryVersion, shown: Sequence[ArticleMetadata]
) -> StoryCard:
    newest = max(shown, key=lambda article: article.dated)
    revised = max(shown, key=lambda article: (article.revision == "corrected", article.revised or ""))
    budget, headlines = QuoteBudget(shown), list_version_headlines(version, shown)
    photos = context.get_story_photos(story, {article.url for article in shown})
    return StoryCard(
        story,
        version.title,
        display_section(context.config.tasks, effective_labels.get_by_task(context.archive, story)),
        budget.quote(version.summary),
        budget.quote(version.whats_new),
        list(dict.fromkeys(article.outlet for article in shown)),
        min(article.dated for article in shown),
        newest.dated,
        next(iter(photos), None),
        newest.known_time,
        revised.revision,
        revised.revised,
        headlines[0].source,
        context.to_local_day(newest.known_time),
        paths.story(story),
        list_story_subjects(context.archive, story, shown),
        len(version.articles),
        stories.get_absorbed_ids(context.archive, story),
        headlines,
        list_pictures(photos),
        quote_openings(context, version, headlines, budget),
    )


def build_cards(context: RenderContext, listed: list[int], edition: str) -> list[StoryCard]:
    """Returns the cards of an edition's stories. In the latest edition, merged stories share one card."""
    found: dict[int, StoryCard] = {}
    for story in listed:
        if card := build_card(context, story, edition):
            found.setdefault(card.id, card)
    return list(found.values())


def _status(context: RenderContext, shown: Sequence[ArticleMetadata], edition: str) -> str:
    dates = {article.edition for article in shown}
    if not any(date < edition and date in context.all_editions for date in dates):
        return "new"
    return "developed" if edition in dates else "unchanged"


def _past_section(context: RenderContext, story: int, listed: int, edition: str) -> str | None:
    """Returns the section that an edition gave a story, unless the editor has since chosen one."""
    tasks, current = context.config.tasks, effective_labels.get(context.archive, str(story), "section")
    label, confidence = editions.get_section(context.archive, edition, listed)
    if label not in tasks["section"].labels or (current and current.accepted):
        return None
    return display_section(tasks, {"section": EffectiveLabel(label, confidence, [], accepted=False)})
