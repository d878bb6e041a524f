"""Finds the stories on the words, people, places and outlets that the config follows."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from newsblaster.config.locales import find_country
from newsblaster.formats.search_words import split_search_words
from newsblaster.site.cards import StoryCard
from newsblaster.site.context import RenderContext
from newsblaster.store import names

WORD, OUTLET = "word", "outlet"


class Subject(NamedTuple):
    kind: str  # word, person, place or outlet
    text: str


class _StoryTerms(NamedTuple):
    card: StoryCard
    words: str  # of its headline and summary
    keys: set[tuple[str, str]]  # (kind, key) of its people, places and outlets


def find_followed(context: RenderContext, cards: Sequence[StoryCard]) -> dict[Subject, list[StoryCard]]:
    """Returns each followed subject with its cards, which keep their order."""
    follow, kinds = context.config.follow, (WORD, names.PERSON, names.PLACE, OUTLET)
    listed = zip(kinds, (follow.words, follow.people, follow.places, follow.outlets), strict=True)
    subjects = [Subject(kind, text) for kind, texts in listed for text in texts]
    stories = [_collect_terms(context, card) for card in cards] if subjects else []
    return {subject: _select(subject, stories) for subject in subjects}


def _select(subject: Subject, stories: Sequence[_StoryTerms]) -> list[StoryCard]:
    kind, text = subject
    # A country is not looked for as words, which would find "Mexico" in "New Mexico".
    country = find_country(text) if kind == names.PLACE else None
    keys = {_key(kind, text), *([_key(kind, names.make(names.COUNTRY, country).name)] if country else [])}
    phrase = None if country or kind == OUTLET else _to_phrase(text)
    return [story.card for story in stories if keys & story.keys or (phrase and phrase in story.words)]


def _collect_terms(context: RenderContext, card: StoryCard) -> _StoryTerms:
    texts = card.title, *(quote.text for quote in (*card.summary, *card.whats_new))
    keys = {_key(OUTLET, outlet) for outlet in card.outlets}
    for name in set(chain(*names.get_by_story(context.archive, card.id).values())):
        if name.kind == names.PERSON:
            keys.add((name.kind, name.key))
        elif name.kind in (names.PLACE, names.COUNTRY):  # "Graz, Austria" is also in Graz, and in Austria
            keys.update(_key(names.PLACE, part) for part in (name.name, *name.name.split(", ")))
    return _StoryTerms(card, "|".join(map(_to_phrase, texts)), keys)


def _key(kind: str, text: str) -> tuple[str, str]:
    return kind, names.make(kind, text).key


def _to_phrase(text: str) -> str:
    """Returns the search words with a space on either side, so that only whole words match."""
    return f" {' '.join(split_search_words(text))} "
