"""Chooses the stories of the latest edition that a destination has not had, and writes its digest."""

import json
from collections.abc import Mapping
from datetime import datetime, timedelta

from newsblaster.config import Config
from newsblaster.notify.message import Group, Item, Message
from newsblaster.site.cards import StoryCard, build_cards
from newsblaster.site.context import RenderContext
from newsblaster.site.followed import find_followed
from newsblaster.site.pages.feeds import mark_opinion
from newsblaster.site.quotes import Quote, shorten, without_repeats
from newsblaster.store import editions
from newsblaster.store.archive import Archive, snapshot
from newsblaster.store.manifest.database import open_manifest
from newsblaster.store.notifications import SentStory
from pipeline.files import content_key

MAX_STORIES_PER_SUBJECT = 10
MAX_TEXT_LENGTH = 300
REMEMBER_FOR = timedelta(days=30)


class Digest:
    """The latest edition's top stories, and those on each followed subject."""

    def __init__(self, context: RenderContext) -> None:
        self._context, self._date = context, context.editions[-1]
        cards = build_cards(context, editions.get_story_ids(context.archive, self._date), self._date)
        self._top = cards[: context.config.notify.top_stories]
        self._followed = find_followed(context, cards)
        self._site_url = f"{url.rstrip('/')}/" if (url := context.config.site.url) else ""

    def write(self, sent: Mapping[int, SentStory]) -> Message | None:
        """Returns None if no story is new to a destination that was sent these."""
        translator, listed, omitted = self._context.translator, set[int](), set[int]()
        parts = [(translator.gettext("Top stories"), self._top, len(self._top))]
        parts += [(subject.text, cards, MAX_STORIES_PER_SUBJECT) for subject, cards in self._followed.items()]
        groups = []
        for heading, cards, limit in parts:
            new = [card for card in cards if card.id not in listed and _is_new(card, sent.get(card.id))]
            listed.update(card.id for card in new[:limit])
            omitted.update(card.id for card in new[limit:])
            if new:
                groups.append(
                    Group(heading, [self._to_item(card, sent.get(card.id)) for card in new[:limit]])
                )
        title = f"{self._context.config.site.title}: {translator.day(self._date)}"
        return Message(title, groups, self._site_url, len(omitted - listed), translator) if groups else None

    def mark_sent(self, sent: Mapping[int, SentStory], now: datetime) -> dict[int, SentStory]:
        """Stories that a message had no room for count as sent, or they would trickle out with later runs."""
        marked = {story: record for story, record in sent.items() if now - record.sent < REMEMBER_FOR}
        for cards in self._top, *self._followed.values():
            for card in cards:
                known = marked[card.id].sentences if card.id in marked else set()
                sentences = known | set(map(_sentence_key, (*card.whats_new, *card.summary)))
                marked[card.id] = SentStory(sent=now, updated=card.updated, sentences=sentences)
        return marked

    def _to_item(self, card: StoryCard, sent: SentStory | None) -> Item:
        source, quotes = card.headline_source, _unsent_quotes(card, sent)
        return Item(
            shorten(mark_opinion(self._context, card), MAX_TEXT_LENGTH),
            source.outlet,
            self._site_url + card.page if self._site_url else source.url,
            shorten(quotes[0].text, MAX_TEXT_LENGTH) if quotes else "",
            quotes[0].source.outlet if quotes and quotes[0].source.outlet != source.outlet else "",
            card.language,
        )


def load_digest(config: Config, archive: Archive) -> Digest | None:
    """Returns None unless the latest edition is published, since its links would lead nowhere."""
    if not (file := config.output / "edition.json").exists():
        return None
    published = json.loads(file.read_bytes())
    with open_manifest(archive.folder) as manifest, snapshot(archive):
        context = RenderContext(config, archive, manifest)
        latest = [(date, editions.get_closing_time(archive, date)) for date in context.editions[-1:]]
        return Digest(context) if latest == [(published["date"], published["closed"])] else None


def _is_new(card: StoryCard, sent: SentStory | None) -> bool:
    return sent is None or (card.updated > sent.updated and bool(_unsent_quotes(card, sent)))


def _unsent_quotes(card: StoryCard, sent: SentStory | None) -> list[Quote]:
    quotes = without_repeats((*card.whats_new, *card.summary), card.title)
    return [quote for quote in quotes if sent is None or _sentence_key(quote) not in sent.sentences]


def _sentence_key(quote: Quote) -> str:
    return content_key(quote.text.encode())[:12]
