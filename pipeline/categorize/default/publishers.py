"""What an article's feed, section name and address say of its section."""

import re
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from pipeline.categorize.default.batch import Scores
from pipeline.categorize.default.library import Labelled
from pipeline.categorize.records import Item

ADDRESS = re.compile(r"\w+://([^/?#]*)([^?#]*)/[^/?#]")  # the host, and the folders before the slug
UNNAMED = 0.05  # the odds on a section that the publisher's words do not name
TRUST = 10  # a desk's name counts for as much as this many of its articles
ROUNDS = 5
LEVEL = 3  # a named section that a desk favours up to this many times less than another counts as its equal


class Desk(NamedTuple):
    """One part of one site, as far as an article tells."""

    host: str
    feed: str
    section: str
    folders: tuple[str, ...]

    @classmethod
    def of(cls, item: Item) -> "Desk":
        host, path = found.groups() if (found := ADDRESS.match(item.url.lower())) else ("", "")
        folders = tuple(name for name in path.split("/") if re.fullmatch(r"[a-z_-]+", name))
        return cls(host, item.source_section, item.publisher_section.lower().strip(), folders[:3])

    @property
    def is_named(self) -> bool:
        return bool(self.feed or self.section or self.folders)


class Publishers:
    """Each desk's mix of sections: guessed from its name, then estimated from its articles by EM.

    So a "World" feed that is full of U.S. news comes to count for both, and another for World alone.
    """

    def __init__(self, words: Labelled, classes: Sequence[str], shares: Scores) -> None:
        self._classes, self._shares = classes, shares
        self._meanings: dict[str, set[str]] = {}
        for word, label in words:
            self._meanings.setdefault(word, set()).add(label)
        self._mixes: dict[Desk, Scores] = {}

    def fit(self, items: Sequence[Item], probabilities: Scores) -> Self:
        rows: dict[Desk, list[int]] = {}
        for n, item in enumerate(items):
            rows.setdefault(Desk.of(item), []).append(n)
        for desk, members in rows.items():
            mix = guess = self._guess(desk)
            for _ in range(ROUNDS):
                articles = self._posterior(probabilities[members], mix).sum(axis=0)
                mix = (TRUST * guess + articles) / (TRUST + len(members))
            self._mixes[desk] = self._levelled(mix, self._votes(desk) > 0)
        return self

    def revise(self, items: Sequence[Item], probabilities: Scores) -> Scores:
        mixes = [
            self._mixes[desk] if desk in self._mixes else self._guess(desk) for desk in map(Desk.of, items)
        ]
        return self._posterior(probabilities, np.array(mixes))

    def _posterior(self, probabilities: Scores, mix: Scores) -> Scores:
        joint = probabilities * mix / self._shares
        return np.asarray(joint / joint.sum(axis=1, keepdims=True))

    def _levelled(self, mix: Scores, named: NDArray[np.bool_]) -> Scores:
        """Leaves the choice between named sections to the article, if the desk carries plenty of each.

        EM magnifies the model's own leaning between two that it confuses, such as U.S. and World.
        """
        if named.any():
            favour = mix[named] / self._shares[named]
            level = self._shares[named] * np.minimum(favour, favour.max() / LEVEL)
            mix[named] = mix[named].sum() * level / level.sum()
        return mix

    def _guess(self, desk: Desk) -> Scores:
        mix = self._shares * (UNNAMED + self._votes(desk))
        return np.asarray(mix / mix.sum())

    def _votes(self, desk: Desk) -> Scores:
        """Feed, section name and address mostly repeat one another, so they are averaged."""
        names = desk.feed, desk.section, " ".join(desk.folders)
        votes = [np.isin(self._classes, list(named)) for name in names if (named := self._named(name))]
        return np.asarray(sum(votes, np.zeros(len(self._classes))) / max(len(votes), 1))

    def _named(self, name: str) -> set[str]:
        """The sections that all the words allow, as in "world/europe", or else that any does."""
        words = re.findall(r"[^\W_]+", name.replace(".", ""))
        meanings = [self._meanings[word] for word in words if word in self._meanings]
        if not meanings:
            return {name} & set(self._classes)
        return set.intersection(*meanings) or set.union(*meanings)
