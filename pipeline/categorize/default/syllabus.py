"""Fits what ships to a task whose categories a user may have added to, dropped or renamed."""

import re

import numpy as np
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from pipeline.categorize.default import library
from pipeline.categorize.default.batch import Scores
from pipeline.categorize.default.library import Kind, Labelled
from pipeline.categorize.records import Category, Task
from pipeline.categorize.taxonomy import DEFAULT_TASKS, EVENT, SECTION
from pipeline.encoders import Encoders

CATCH_ALL = "other"
BROADEST = {"story": SECTION.id, "photo": EVENT.id}
# An added category takes over a shipped text that is this similar to its description, and by this margin
# more so than to the description of the text's own category.
ADOPTED_FROM = {"articles": 0.15, "captions": 0.2, "scenes": 0.35, "terms": 0.35}
ADOPTION_MARGIN = 0.05


class Syllabus:
    """Texts to learn each of a task's categories from."""

    def __init__(self, task: Task, encoders: Encoders) -> None:
        self.task = task
        self._encoders = encoders.shipped
        shipped = [
            category for known in DEFAULT_TASKS if known.id == task.id for category in known.categories
        ]
        renamed = {category.description: category.id for category in task.categories}
        self._heirs = {
            old.id: heir
            for old in shipped
            if (heir := old.id if old.id in task.labels else renamed.get(old.description))
        }
        self.added = [category for category in task.categories if category.id not in self._heirs.values()]

    def sentences(self, kind: Kind) -> Labelled:
        """At least one for every category: its description."""
        return [(_described(category), category.id) for category in self.task.categories] + self._texts(kind)

    def terms(self) -> Labelled:
        """The words of an added category's description are its own, whoever had them before."""
        claimed = [(word, category.id) for category in self.added for word in _keywords(_described(category))]
        return _overriding(claimed, self._texts("terms"))

    def publisher_words(self) -> Labelled:
        claimed = [(word, category.id) for category in self.added for word in _keywords(category.name)]
        shipped = library.publisher_words(self.task.id)
        return _overriding(claimed, [(word, self._heirs[old]) for word, old in shipped if old in self._heirs])

    def shares(self) -> Scores:
        """An added category is taken to be as common as the median shipped one."""
        known = {self._heirs[old]: n for old, n in library.shares(self.task.id).items() if old in self._heirs}
        usual = float(np.median(list(known.values()) or [1]))
        shares = np.array([known.get(label, usual) for label in self.task.labels])
        return np.asarray(shares / shares.sum())

    def _texts(self, kind: Kind) -> Labelled:
        texts = library.texts(self.task.id, kind) if self._heirs else self._unclaimed(kind)
        fallback = CATCH_ALL if CATCH_ALL in self.task.labels else None
        labels = [self._heirs.get(old, fallback) for _, old in texts]
        if self.added and texts:
            descriptions = self._encoders.texts([_described(category) for category in self.task.categories])
            for n, row in enumerate(self._encoders.texts([text for text, _ in texts]) @ descriptions.T):
                similarity = dict(zip(self.task.labels, row, strict=True))
                nearest = max((category.id for category in self.added), key=similarity.__getitem__)
                own = similarity.get(self._heirs.get(texts[n][1], ""), 0)
                if similarity[nearest] > max(ADOPTED_FROM[kind], own + ADOPTION_MARGIN):
                    labels[n] = nearest
        return [(text, label) for (text, _), label in zip(texts, labels, strict=True) if label]

    def _unclaimed(self, kind: Kind) -> Labelled:
        """For a wholly new task: the sentences on its subject, from which its categories may adopt."""
        source, within = self.task.parent or (BROADEST[self.task.subject], None)
        return [(text, "") for text, label in library.texts(source, kind) if within in (None, label)]


def _described(category: Category) -> str:
    return f"{category.name}: {category.description}" if category.description else category.name


def _keywords(text: str) -> list[str]:
    return [word for word in re.findall(r"\w\w+", text.lower()) if word not in ENGLISH_STOP_WORDS | {"news"}]


def _overriding(first: Labelled, rest: Labelled) -> Labelled:
    taken = {word for word, _ in first}
    return first + [(word, label) for word, label in rest if word.lower() not in taken]
