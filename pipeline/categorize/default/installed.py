"""What a new installation makes of an item: the experts' log odds, weighed by what the item has."""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from pipeline.categorize.default.batch import Batch, Scores, View
from pipeline.categorize.default.experts import Exemplars, Lexicon
from pipeline.categorize.default.syllabus import Syllabus
from pipeline.encoders import Encoders


@dataclass(frozen=True, slots=True)
class Weights:
    """The worth of each kind of evidence, which makes the confidences calibrated."""

    words: float = 1.0
    article: float = 1.0  # as a share of `words`, where it stands in for a caption
    context: float = 0.0  # an article beside a caption
    subject: float = 0.0  # the caption's first terms
    depiction: float = 0.0
    picture: float = 0.0
    captioned_picture: float = 0.0  # less, where the caption has said much the same


STORY = Weights(words=0.9)
# A file photo need not show its article's event, and no article says how a photo is framed.
TOPIC = Weights(words=1.1, article=0.5, context=0.1, picture=0.7, captioned_picture=0.25)
FRAMING = Weights(words=0.7, article=0.1, subject=4, depiction=9, picture=0.7, captioned_picture=0.4)
# A user's subcategories have only their descriptions to go by.
GUESSED_FRAMING = Weights(
    words=0.35, article=0.3, subject=1.5, depiction=5, picture=0.7, captioned_picture=0.4
)
SCENERY = Weights(words=0.15, article=0.2, picture=1.5, captioned_picture=2.2)
PHOTO_TASKS = {"setting": SCENERY, "disaster": FRAMING, "politics": FRAMING}

CONTRAST, DENSITY, TERMS = 2.8, 0.85, 1.3  # their parts in the judgement of words


class Installed:
    def __init__(self, syllabus: Syllabus, encoders: Encoders) -> None:
        task, self._encoders = syllabus.task, encoders.shipped
        self._classes = task.labels
        usual = GUESSED_FRAMING if task.parent else TOPIC
        self._weights = STORY if task.subject == "story" else PHOTO_TASKS.get(task.id, usual)
        self._shares = syllabus.shares()
        self._examples = syllabus.sentences("articles" if task.subject == "story" else "captions")
        self._meanings = Exemplars(self._examples, task.labels, self._encoders.texts)
        self._scenes = [(f"a photo of {text}.", label) for text, label in syllabus.sentences("scenes")]
        self._lexicon = Lexicon(syllabus.terms(), task.labels)

    def probabilities(self, batch: Batch) -> Scores:
        weights, classes = self._weights, self._classes
        captioned = np.array([[bool(caption)] for caption in batch.captions])
        worth = weights.words * np.where(captioned, 1, weights.article)
        odds = np.log(self._shares) + worth * self._read(batch.meaning, batch.words)
        if weights.context and batch.context.present.any():
            odds += weights.context * captioned * self._read(batch.context, batch.articles)
        if weights.subject:
            odds += weights.subject * self._lexicon.earliness(batch.captions)
        if weights.depiction and self._encoders.sees and captioned.any():
            texts = self._examples + self._scenes
            odds += weights.depiction * Exemplars(texts, classes, self._encoders.prompts).contrast(
                batch.depiction, 1
            )
        if batch.picture.present.any():
            scenes = Exemplars(self._scenes, classes, self._encoders.prompts)
            odds += np.where(captioned, weights.captioned_picture, weights.picture) * scenes.likeness(
                batch.picture
            )
        return np.asarray(softmax(odds, axis=1))

    def _read(self, meaning: View, texts: list[str]) -> Scores:
        return (
            CONTRAST * self._meanings.contrast(meaning, 3)
            + DENSITY * self._meanings.density(meaning)
            + TERMS * self._lexicon.counts(texts)
        )
