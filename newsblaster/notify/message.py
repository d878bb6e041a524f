"""A message, whatever service carries it, and the ways to make it shorter."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from newsblaster.site.quotes import shorten
from newsblaster.site.translations import Translator

SHORT_TEXT_LENGTHS = 200, 100, 50


class Item(NamedTuple):
    text: str
    outlet: str = ""
    url: str = ""
    detail: str = ""
    detail_outlet: str = ""
    language: str = ""


class Group(NamedTuple):
    heading: str
    items: list[Item]


@dataclass(frozen=True)
class Message:
    title: str
    groups: list[Group]
    url: str = ""  # of the site
    omitted: int = 0  # items
    translator: Translator = field(default_factory=Translator)

    @property
    def footer(self) -> str:
        if not self.omitted:
            return ""
        return self.translator.ngettext("And %(num)s more.", "And %(num)s more.", self.omitted)

    def shorter_versions(self) -> Iterator[Self]:
        """Yields the message, then without details, then with ever fewer items, and at last cut short."""
        yield self
        groups = [Group(g.heading, [item._replace(detail="") for item in g.items]) for g in self.groups]
        yield (message := replace(self, groups=groups))
        while sum(len(group.items) for group in message.groups) > 1:
            yield (message := message._without_one_item())
        [[heading, [item]]] = message.groups
        for length in SHORT_TEXT_LENGTHS:
            shortened = item._replace(text=shorten(item.text, length))
            yield replace(message, groups=[Group(heading, [shortened])], url="")
        yield replace(message, groups=[Group("", [shortened._replace(url="")])], url="")

    def _without_one_item(self) -> Self:
        """Takes from the longest group, so that each subject keeps its first story as long as possible."""
        longest = max(reversed(self.groups), key=lambda group: len(group.items))
        groups = [Group(g.heading, g.items[:-1]) if g is longest else g for g in self.groups]
        return replace(self, groups=[group for group in groups if group.items], omitted=self.omitted + 1)
