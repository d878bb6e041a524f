"""Classifies without labels, by a weighted sum of the scorers' logits for the inputs that a sample has."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import softmax

from pipeline.classify.default.batch import SampleBatch
from pipeline.classify.default.embeddings import RoutedTexts
from pipeline.classify.default.foreign_terms import ForeignTermScorer
from pipeline.classify.default.genre_cues import GenreCueScorer
from pipeline.classify.default.scorers import ExemplarScorer, LexiconScorer
from pipeline.classify.default.seed_data import TextKind
from pipeline.classify.default.seed_examples import SeedExamples
from pipeline.classify.protocols import Scores
from pipeline.encoders import Encoders


@dataclass(frozen=True, slots=True)
class EvidenceWeights:
    """The weight of each kind of evidence. The values are chosen to calibrate the confidences."""

    text: float = 1.0
    stems: float = 1.0  # a fraction of the usual weight of a foreign text's stems
    names: float = 0.0  # for a foreign text as the English encoder reads it, which knows more names
    article: float = 1.0  # a fraction of `text`, for an article that stands in for a caption
    context: float = 0.0  # for an article beside a caption
    term_position: float = 0.0  # for the caption's first terms
    caption_prompt: float = 0.0  # for the caption as the image model embeds it
    image: float = 0.0
    captioned_image: float = 0.0  # replaces `image` where a caption has already said much the same


TEXT_TASK_WEIGHTS = {
    "story": EvidenceWeights(text=0.9, stems=0.6, names=4),
    "article": EvidenceWeights(text=0.4),
}
# A file photo need not show its article's event, and no article says how a photo is framed.
TOPIC_WEIGHTS = EvidenceWeights(text=1.1, article=0.5, context=0.1, image=0.7, captioned_image=0.25)
SUBCATEGORY_WEIGHTS = EvidenceWeights(
    text=0.7, article=0.1, term_position=4, caption_prompt=9, image=0.7, captioned_image=0.4
)
# A user's subcategories have only their descriptions to go by.
CUSTOM_SUBCATEGORY_WEIGHTS = EvidenceWeights(
    text=0.35, article=0.3, term_position=1.5, caption_prompt=5, image=0.7, captioned_image=0.4
)
SETTING_WEIGHTS = EvidenceWeights(text=0.15, article=0.2, image=1.5, captioned_image=2.2)
PHOTO_TASK_WEIGHTS = {
    "setting": SETTING_WEIGHTS,
    "disaster": SUBCATEGORY_WEIGHTS,
    "politics": SUBCATEGORY_WEIGHTS,
}

RIDGE_WEIGHT, DENSITY_WEIGHT, LEXICON_WEIGHT = 2.8, 0.85, 1.3  # their weights in the score of a text
FOREIGN_RIDGE_WEIGHT, FOREIGN_DENSITY_WEIGHT = 4.0, 0.7  # for other languages


class ZeroShotClassifier:
    """Classifies from the seed examples and the categories' descriptions alone."""

    def __init__(self, seeds: SeedExamples, encoders: Encoders) -> None:
        task, self._encoders = seeds.task, encoders.shipped
        self._classes = seeds.labels
        fallback = CUSTOM_SUBCATEGORY_WEIGHTS if task.parent else TOPIC_WEIGHTS
        self._weights = TEXT_TASK_WEIGHTS.get(task.subject) or PHOTO_TASK_WEIGHTS.get(task.id, fallback)
        self._class_priors = seeds.class_priors()
        self._seeds = seeds
        self._kind: TextKind = "captions" if task.subject == "photo" else "articles"
        self._examples = seeds.sentences(self._kind)
        self.cues = GenreCueScorer(seeds.current_ids, seeds.labels) if task.subject == "article" else None
        self._exemplars = ExemplarScorer(self._examples, seeds.labels, self._encoders.texts)
        self._scenes = [(f"a photo of {text}.", label) for text, label in seeds.sentences("scenes")]
        self._lexicon = LexiconScorer(seeds.terms(), seeds.labels)
        self._foreign_terms = ForeignTermScorer(task.id, seeds.current_ids, seeds.labels)

    def predict_proba(self, batch: SampleBatch) -> Scores:
        weights, classes = self._weights, self._classes
        captioned = np.array([[bool(caption)] for caption in batch.captions])
        text_weight = weights.text * np.where(captioned, 1, weights.article)
        # An image decides alone, rather than beside a guess at a text that no encoder covers.
        ignored = (batch.image_embeddings.present & ~batch.main_texts.covered)[:, None]
        text_weight, captioned = text_weight * ~ignored, captioned & ~ignored
        text_logits = self._score_texts(batch.main_texts, batch.texts)
        logits = np.log(self._class_priors) + text_weight * text_logits
        if self.cues:
            logits += self.cues.score(batch.samples)
        if weights.context:
            context_logits = self._score_texts(batch.context_texts, batch.articles)
            logits += weights.context * captioned * context_logits
        if weights.term_position:
            captions = batch.main_texts.keep_english(batch.captions)
            logits += weights.term_position * self._lexicon.score_term_positions(captions)
        if (
            weights.caption_prompt
            and self._encoders.has_image_model
            and batch.caption_prompt_embeddings.present.any()
        ):
            prompts = ExemplarScorer(self._examples + self._scenes, classes, self._encoders.prompts)
            logits += weights.caption_prompt * prompts.score_ridge(batch.caption_prompt_embeddings, 1)
        if batch.image_embeddings.present.any():
            scenes = ExemplarScorer(self._scenes, classes, self._encoders.prompts)
            image_weight = np.where(captioned, weights.captioned_image, weights.image)
            logits += image_weight * scenes.score_mean_similarity(batch.image_embeddings)
        return np.asarray(softmax(logits, axis=1))

    @cached_property
    def _multilingual_exemplars(self) -> ExemplarScorer:
        examples = self._seeds.sentences(self._kind, multilingual=True)
        return ExemplarScorer(examples, self._classes, self._encoders.multilingual.texts)

    def _score_texts(self, routed: RoutedTexts, texts: list[str]) -> Scores:
        scores = (
            RIDGE_WEIGHT * self._exemplars.score_ridge(routed.english, 3)
            + DENSITY_WEIGHT * self._exemplars.score_density(routed.english)
            + LEXICON_WEIGHT * self._lexicon.score_term_counts(routed.keep_english(texts))
        )
        if routed.foreign.present.any():
            scores += FOREIGN_RIDGE_WEIGHT * self._multilingual_exemplars.score_ridge(routed.foreign, 3)
            scores += FOREIGN_DENSITY_WEIGHT * self._multilingual_exemplars.score_density(routed.foreign)
            scores += self._weights.stems * self._foreign_terms.score(texts, routed.languages)
            if self._weights.names:
                scores += self._weights.names * self._exemplars.score_ridge(routed.foreign_as_english, 3)
        return scores
