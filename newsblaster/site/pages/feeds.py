"""Renders the Atom feeds: of the latest edition, its sections and followed subjects, and of the editions."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple
from uuid import NAMESPACE_URL, uuid5

from newsblaster.site import paths
from newsblaster.site.cards import StoryCard, build_cards
from newsblaster.site.context import RenderContext
from newsblaster.site.followed import find_followed
from newsblaster.store import editions, genres

if TYPE_CHECKING:
    from newsblaster.site.pages.editions import Edition

MAX_FEED_STORIES = 50
MAX_FEED_EDITIONS = 14
STORIES_PER_EDITION = 10


class StoryFeed(NamedTuple):
    id: str  # a section's, or empty
    name: str
    cards: list[StoryCard]


class EditionEntry(NamedTuple):
    id: str
    date: str
    closed: str
    cards: list[StoryCard]


def render_story_feeds(context: RenderContext, latest: "Edition") -> dict[str, bytes | Path]:
    feeds = {paths.feed(s.id): StoryFeed(s.id, s.name, s.cards) for s in latest.sections}
    for subject, cards in find_followed(context, latest.cards).items():
        feeds[paths.subject_feed(*subject)] = StoryFeed("", subject.text, cards)
    feeds[paths.feed()] = StoryFeed("", "", latest.cards)
    files: dict[str, bytes | Path] = {}
    for path, feed in feeds.items():
        entries = {_atom_id(context, card.page): card for card in feed.cards[:MAX_FEED_STORIES]}
        values = {"edition": latest, "section": feed, "id": _atom_id(context, path), "entries": entries}
        files |= context.render_page("feed.xml", path, **values, headline=partial(mark_opinion, context))
    return files


def render_editions_feed(context: RenderContext) -> dict[str, bytes | Path]:
    entries = [
        EditionEntry(
            _atom_id(context, paths.edition(date)),
            date,
            editions.get_closing_time(context.archive, date),
            build_cards(context, editions.get_story_ids(context.archive, date)[:STORIES_PER_EDITION], date),
        )
        for date in reversed(context.editions[-MAX_FEED_EDITIONS:])
    ]
    path = paths.EDITIONS_FEED
    return context.render_page(
        "editions.xml",
        path,
        id=_atom_id(context, path),
        entries=entries,
        headline=partial(mark_opinion, context),
    )


def mark_opinion(context: RenderContext, card: StoryCard) -> str:
    """Returns a headline for feeds and messages, where nothing else says that it is an opinion."""
    is_marked = card.title.lower().startswith(("opinion", context.translator.category("Opinion").lower()))
    if is_marked or card.genre != genres.OPINION:
        return card.title
    return context.translator.gettext("Opinion: %(headline)s", headline=card.title)


def _atom_id(context: RenderContext, path: str) -> str:
    site = context.config.site
    return uuid5(NAMESPACE_URL, f"{site.url or site.title}/{path}").urn
