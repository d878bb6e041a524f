"""Infers an article's category from its feed, its publisher's section name and its URL."""

import re
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from pipeline.classify.default.seed_data import LabelledTexts
from pipeline.classify.protocols import Scores
from pipeline.classify.records import Sample

URL_PATTERN = re.compile(r"\w+://([^/?#]*)([^?#]*)/[^/?#]")  # the host, and the folders before the slug
UNNAMED_CATEGORY_WEIGHT = 0.05  # the odds of a category that the section's name does not suggest
NAME_PSEUDO_COUNT = 10  # a section's name counts for as much as this many of its articles
EM_ITERATIONS = 5
MIN_DOMINANT_SHARE = 0.6  # of a section whose name says nothing, as the model sees it unaided
MAX_TIE_RATIO = 5  # named categories whose lifts are within this ratio are treated as equal


class PublisherSection(NamedTuple):
    """One part of one publisher's site, as far as an article identifies it."""

    host: str
    feed: str
    name: str
    folders: tuple[str, ...]

    @classmethod
    def from_sample(cls, sample: Sample) -> "PublisherSection":
        host, path = match.groups() if (match := URL_PATTERN.match(sample.url.lower())) else ("", "")
        folders = tuple(name for name in path.split("/") if re.fullmatch(r"[a-z_-]+", name))
        return cls(host, sample.source_section, sample.publisher_section.lower().strip(), folders[:3])

    @property
    def is_named(self) -> bool:
        return bool(self.feed or self.name or self.folders)


class PublisherSectionModel:
    """Estimates each publisher section's mixture of categories, first from its name and then by EM.

    A "World" feed that is full of U.S. news thus comes to count for both, and another for World alone. EM
    magnifies the model's own bias between categories that it confuses, so only large differences are trusted.
    """

    def __init__(self, words: LabelledTexts, classes: Sequence[str], class_priors: Scores) -> None:
        self._classes, self._class_priors = classes, class_priors
        self._labels_by_word: dict[str, set[str]] = {}
        for word, label in words:
            self._labels_by_word.setdefault(word, set()).add(label)
        self._mixtures: dict[PublisherSection, Scores] = {}

    def fit(self, samples: Sequence[Sample], probabilities: Scores) -> Self:
        rows: dict[PublisherSection, list[int]] = {}
        for n, sample in enumerate(samples):
            rows.setdefault(PublisherSection.from_sample(sample), []).append(n)
        for section, members in rows.items():
            mixture = initial = self._initial_mixture(section)
            for _ in range(EM_ITERATIONS):
                expected_counts = self._posterior(probabilities[members], mixture).sum(axis=0)
                mixture = (NAME_PSEUDO_COUNT * initial + expected_counts) / (NAME_PSEUDO_COUNT + len(members))
            if (named := self._votes(section) > 0).any():
                self._mixtures[section] = self._level_named(mixture, named)
            else:
                self._mixtures[section] = self._favour_dominant(mixture, probabilities[members].mean(axis=0))
        return self

    def adjust(self, samples: Sequence[Sample], probabilities: Scores) -> Scores:
        mixtures = [
            self._mixtures[section] if section in self._mixtures else self._initial_mixture(section)
            for section in map(PublisherSection.from_sample, samples)
        ]
        return self._posterior(probabilities, np.array(mixtures))

    def _posterior(self, probabilities: Scores, mixture: Scores) -> Scores:
        joint = probabilities * mixture / self._class_priors
        return np.asarray(joint / joint.sum(axis=1, keepdims=True))

    def _level_named(self, mixture: Scores, named: NDArray[np.bool_]) -> Scores:
        """Leaves the choice between named categories to the article, if the section has plenty of each."""
        lift = mixture[named] / self._class_priors[named]
        levelled = self._class_priors[named] * np.minimum(lift, lift.max() / MAX_TIE_RATIO)
        mixture[named] = mixture[named].sum() * levelled / levelled.sum()
        return mixture

    def _favour_dominant(self, mixture: Scores, shares: Scores) -> Scores:
        """Favours the category that most of a section is of, and treats all others like the runner-up."""
        if shares.max() < MIN_DOMINANT_SHARE:
            return self._class_priors
        lift = mixture / self._class_priors
        levelled = self._class_priors * np.maximum(lift, np.delete(lift, shares.argmax()).max())
        return np.asarray(levelled / levelled.sum())

    def _initial_mixture(self, section: PublisherSection) -> Scores:
        mixture = self._class_priors * (UNNAMED_CATEGORY_WEIGHT + self._votes(section))
        return np.asarray(mixture / mixture.sum())

    def _votes(self, section: PublisherSection) -> Scores:
        """Averages the votes of the feed, the name and the URL, since they mostly repeat one another."""
        # A folder such as /de/ names a language more often than a country's section.
        folders = [name for name in section.folders if len(name) > 2 or name in self._labels_by_word]
        names = section.feed, section.name, " ".join(folders)
        votes = [
            np.isin(self._classes, list(named)) for name in names if (named := self._labels_named_by(name))
        ]
        return np.asarray(sum(votes, np.zeros(len(self._classes))) / max(len(votes), 1))

    def _labels_named_by(self, name: str) -> set[str]:
        """Returns the labels that all the words allow, as in "world/europe", or else that any allows."""
        words = re.findall(r"[^\W_]+", name.replace(".", ""))
        label_sets = [self._labels_by_word[word] for word in words if word in self._labels_by_word]
        if not label_sets:
            return {name} & set(self._classes)
        return set.intersection(*label_sets) or set.union(*label_sets)
