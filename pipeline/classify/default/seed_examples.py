"""Adapts the bundled seed data to a task whose categories a user may have added, dropped or renamed."""

import re

import numpy as np
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from pipeline.classify.default import seed_data
from pipeline.classify.default.seed_data import LabelledTexts, TextKind
from pipeline.classify.protocols import Scores
from pipeline.classify.records import Category, Task
from pipeline.classify.taxonomy import DEFAULT_TASKS, EVENT, SECTION, UNITED_STATES, US_LABEL, WORLD_LABEL
from pipeline.encoders import Encoders

CATCH_ALL_LABEL = "other"
GENERAL_LABEL = "general"  # of the seed texts that are home or World news, depending on the reader
BROADEST_TASK_IDS = {"story": SECTION.id, "article": SECTION.id, "photo": EVENT.id}
# A seed text is reassigned to an added category if it is this similar to the category's description, and by
# this margin more similar to it than to the description of the text's own category.
MIN_REASSIGN_SIMILARITY = {"articles": 0.15, "captions": 0.2, "scenes": 0.35, "terms": 0.35}
MIN_REASSIGN_MARGIN = 0.05


class SeedExamples:
    """The texts from which each of a task's categories is learned before there are any labels.

    With `by_topic`, the home section counts as World, since the two differ in place and not in topic.
    """

    def __init__(self, task: Task, encoders: Encoders, by_topic: bool = False) -> None:
        self.task = task
        self._encoders = encoders.shipped
        built_in = [
            category
            for default_task in DEFAULT_TASKS
            if (default_task.id, default_task.subject) == (task.id, task.subject)
            for category in default_task.categories
        ]
        ids_by_description = {category.description: category.id for category in task.categories}
        # This maps each surviving built-in category to its id in the task, which differs if it was renamed.
        self.current_ids = {
            old.id: current_id
            for old in built_in
            if (current_id := old.id if old.id in task.labels else ids_by_description.get(old.description))
        }
        if task.home in task.labels:
            self.current_ids[US_LABEL] = task.home
        self.divides_by_place = by_topic and {US_LABEL, WORLD_LABEL} <= self.current_ids.keys()
        self._merged: dict[str, str] = {}
        if self.divides_by_place:
            self._merged = {self.current_ids[US_LABEL]: self.current_ids[WORLD_LABEL]}
        self.labels = tuple(label for label in task.labels if label not in self._merged)
        self._seed_ids = dict(self.current_ids)
        if by_topic and (general := self.current_ids.get(WORLD_LABEL) or self.current_ids.get(US_LABEL)):
            self._seed_ids = dict.fromkeys((GENERAL_LABEL, US_LABEL, WORLD_LABEL), general) | self.current_ids
        self.added = [
            category for category in task.categories if category.id not in self.current_ids.values()
        ]

    def sentences(self, kind: TextKind, multilingual: bool = False) -> LabelledTexts:
        """Returns at least one text for every category, since its description is included."""
        descriptions = [(_describe(category), category.id) for category in self.task.categories]
        return self._merge(descriptions + self._load_relabelled(kind, multilingual))

    def terms(self) -> LabelledTexts:
        """Returns the lexicon. The words of an added category's description override the bundled terms."""
        added_words = [
            (word, category.id) for category in self.added for word in _extract_keywords(_describe(category))
        ]
        return self._merge(_override_words(added_words, self._load_relabelled("terms")))

    def publisher_words(self) -> LabelledTexts:
        added_words = [
            (word, category.id) for category in self.added for word in _extract_keywords(category.name)
        ]
        built_in = seed_data.load_publisher_words(self.task.id)
        if self.task.country not in ("", UNITED_STATES):
            # Any country's name may be the home country's, so the article decides.
            words = [word for word, old in built_in if old in (US_LABEL, WORLD_LABEL)]
            built_in += [(word, old) for word in words for old in (US_LABEL, WORLD_LABEL)]
        return _override_words(
            added_words,
            [(word, self.current_ids[old]) for word, old in built_in if old in self.current_ids],
        )

    def class_priors(self) -> Scores:
        """Returns each category's share. An added one is taken to be as common as the median built-in."""
        priors = {
            self.current_ids[old]: n
            for old, n in seed_data.load_class_priors(self.task.id).items()
            if old in self.current_ids
        }
        median = float(np.median(list(priors.values()) or [1]))
        for label, into in self._merged.items():
            priors[into] += priors[label]
        weights = np.array([priors.get(label, median) for label in self.labels])
        return np.asarray(weights / weights.sum())

    def _merge(self, texts: LabelledTexts) -> LabelledTexts:
        return [(text, self._merged.get(label, label)) for text, label in texts]

    def _load_relabelled(self, kind: TextKind, multilingual: bool = False) -> LabelledTexts:
        texts = (
            seed_data.load_texts(self.task.id, kind, multilingual)
            if self.current_ids
            else self._load_unlabelled(kind)
        )
        fallback = CATCH_ALL_LABEL if CATCH_ALL_LABEL in self.task.labels else None
        labels = [self._seed_ids.get(old, fallback) for _, old in texts]
        if self.added and texts:
            encode = (self._encoders.multilingual if multilingual else self._encoders).texts
            descriptions = encode([_describe(category) for category in self.task.categories])
            for n, row in enumerate(encode([text for text, _ in texts]) @ descriptions.T):
                similarity = dict(zip(self.task.labels, row, strict=True))
                nearest = max((category.id for category in self.added), key=similarity.__getitem__)
                own_similarity = similarity.get(self._seed_ids.get(texts[n][1], ""), 0)
                threshold = max(MIN_REASSIGN_SIMILARITY[kind], own_similarity + MIN_REASSIGN_MARGIN)
                if similarity[nearest] > threshold:
                    labels[n] = nearest
        return [(text, label) for (text, _), label in zip(texts, labels, strict=True) if label]

    def _load_unlabelled(self, kind: TextKind) -> LabelledTexts:
        """Returns the texts on a wholly new task's subject, which may be reassigned to its categories."""
        source_task_id, parent_label = self.task.parent or (BROADEST_TASK_IDS[self.task.subject], None)
        return [
            (text, "")
            for text, label in seed_data.load_texts(source_task_id, kind)
            if parent_label in (None, label)
        ]


def _describe(category: Category) -> str:
    return f"{category.name}: {category.description}" if category.description else category.name


def _extract_keywords(text: str) -> list[str]:
    return [word for word in re.findall(r"\w\w+", text.lower()) if word not in ENGLISH_STOP_WORDS | {"news"}]


def _override_words(preferred: LabelledTexts, rest: LabelledTexts) -> LabelledTexts:
    taken = {word for word, _ in preferred}
    return preferred + [(word, label) for word, label in rest if word.lower() not in taken]
