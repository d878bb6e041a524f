"""Predicts an archive's keywords: built-in ones at first, then also those of its captions and corrections."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from pipeline.annotate.default.region_namer import RegionNamer
from pipeline.annotate.default.roles import ROLES, is_supported
from pipeline.annotate.default.scoring import (
    CaptionAdjustment,
    CorrectionAdjustment,
    KeywordCorrection,
    ZeroShotScorer,
)
from pipeline.annotate.default.vocabulary import (
    BUILT_IN,
    SCENES,
    SYNONYMS,
    encode_prompts,
    filter_visible,
    normalize_keyword,
)
from pipeline.annotate.records import Annotation, CaptionTerms, Keyword, Relation, label_matrix
from pipeline.encoders import Encoders, Matrix
from pipeline.threads import map_on_cores

THRESHOLD = 0.55
MAX_KEYWORDS = 8
# A photo's own caption adds this to a word's logit, which is too little to overrule the image.
CAPTION_BONUS = 1.5

MAX_CAPTIONS = 3000
MIN_CAPTIONS = 50
MIN_MENTIONS = 5
MAX_CANDIDATES = 200  # Each candidate word costs one pass of the text encoder.
MIN_AUC = 0.85  # A new word must rank the photos whose captions mention it this well.

BATCH_SIZE = 64


class KeywordPredictor:
    """Adapts SigLIP's zero-shot keywords to an archive, without encoding any of its photos again.

    `vectors` and `captions` are those of its captioned photos, the newest first.
    """

    def __init__(
        self,
        encoders: Encoders,
        vectors: Matrix | None = None,
        captions: Sequence[CaptionTerms] = (),
        corrections: Sequence[KeywordCorrection] = (),
        threshold: float = THRESHOLD,
    ) -> None:
        self._encoders, self._threshold = encoders, threshold
        captions = [_resolve_synonyms(caption) for caption in captions[:MAX_CAPTIONS]]
        has_enough = vectors is not None and len(captions) >= MIN_CAPTIONS
        captioned = np.asarray(vectors, np.float32)[: len(captions)] if has_enough else None
        corrections = [c._replace(word=normalize_keyword(c.word)) for c in corrections if c.word.strip()]
        confirmed = sorted({c.word for c in corrections if c.visible}.difference(BUILT_IN))

        learned = filter_visible(confirmed, encoders)
        if captioned is not None:
            learned += self._learnable_words(captioned, captions)
        self._predictable = tuple(dict.fromkeys((*BUILT_IN, *learned)))
        # Any other word, such as a name, stays on the photos for which it was confirmed.
        self.words = tuple(dict.fromkeys((*self._predictable, *confirmed)))
        self._prompts = self._prompts_with(self._predictable[len(BUILT_IN) :])
        self._zero_shot = ZeroShotScorer(self._predictable, self._prompts)
        self._caption_adjustment: CaptionAdjustment | None = None
        if captioned is not None:
            labels = label_matrix(captions, self._predictable)
            self._caption_adjustment = CaptionAdjustment(captioned, self._zero_shot.score(captioned), labels)
        corrections = [c for c in corrections if c.word in self.words]
        corrected = np.array([c.vector for c in corrections], np.float32)
        corrected = corrected.reshape(-1, self._prompts.shape[1])
        self._correction_adjustment = CorrectionAdjustment(corrections, self._logits(corrected), self.words)

    def predict_keywords(self, vectors: Matrix, captions: Sequence[CaptionTerms] = ()) -> list[list[Keyword]]:
        """Returns each photo's confident keywords, best first. `captions` are the photos' own."""
        if not len(vectors):
            return []
        vectors = np.asarray(vectors, np.float32)
        logits = self._correction_adjustment.apply(vectors, self._logits(vectors))
        captions = list(map(_resolve_synonyms, captions)) or [CaptionTerms(())] * len(vectors)
        logits += CAPTION_BONUS * label_matrix(captions, self.words)
        logits[self._needs_confirmation(captions) & np.isfinite(logits)] = -np.inf
        return [
            [
                Keyword(self.words[n], float(row[n]))
                for n in np.argsort(-row)[:MAX_KEYWORDS]
                if row[n] >= self._threshold
            ]
            for row in expit(logits)
        ]

    def annotate(self, paths: Sequence[Path], captions: Sequence[CaptionTerms]) -> Iterator[Annotation]:
        """Yields keywords and regions, from the same encoder pass that gives the photos their vectors."""
        photos = zip(self._encoders.photo_encodings(paths), captions, strict=True)
        namer = RegionNamer(self._encoders, self._predictable, self._prompts, self._zero_shot)
        while batch := list(islice(photos, BATCH_SIZE)):
            views, terms = zip(*batch, strict=True)
            predictions = self.predict_keywords(np.array([view.vector for view in views]), terms)
            things = [
                [word for word, _ in keywords if word in self._predictable and word not in SCENES]
                for keywords in predictions
            ]
            relations = [_resolve_synonyms(caption).relations for caption in terms]
            yield from map(
                Annotation, predictions, map_on_cores(namer.name_regions, views, things, relations)
            )

    def _needs_confirmation(self, captions: Sequence[CaptionTerms]) -> NDArray[np.bool_]:
        """Marks, by photo and word, the keywords that only a correction can give."""
        marked = np.zeros((len(captions), len(self.words)), bool)
        marked[:, len(self._predictable) :] = True
        for role in ROLES:
            marked[:, self.words.index(role)] = [not is_supported(role, terms.words) for terms in captions]
        return marked

    def _logits(self, vectors: Matrix) -> Matrix:
        logits = self._zero_shot.score(vectors)
        if self._caption_adjustment:
            logits = self._caption_adjustment.apply(vectors, logits)
        return np.pad(logits, ((0, 0), (0, len(self.words) - len(self._predictable))))

    def _prompts_with(self, words: Sequence[str]) -> Matrix:
        built_in = encode_prompts(BUILT_IN, self._encoders.shipped)
        return np.vstack([built_in, encode_prompts(words, self._encoders)]) if words else built_in

    def _learnable_words(self, vectors: Matrix, captions: Sequence[CaptionTerms]) -> list[str]:
        """Returns the caption words that SigLIP finds, zero-shot, in the photos of those captions."""
        counts = Counter(word for caption in captions for word in caption.words if word not in SYNONYMS)
        frequent = [word for word, count in counts.most_common() if count >= MIN_MENTIONS]
        words = filter_visible(frequent, self._encoders)[:MAX_CANDIDATES]
        scorer = ZeroShotScorer((*BUILT_IN, *words), self._prompts_with(words))
        logits = scorer.score(vectors)[:, len(BUILT_IN) :]
        columns = zip(words, label_matrix(captions, words).T, logits.T, strict=True)
        # A word that is in every caption has no negative examples, and so no AUC.
        return [
            word
            for word, labels, scores in columns
            if not labels.all() and roc_auc_score(labels, scores) >= MIN_AUC
        ]


def _resolve_synonyms(caption: CaptionTerms) -> CaptionTerms:
    def keyword(word: str) -> str:
        return SYNONYMS.get(word, word)

    relations = (Relation(keyword(a), name, keyword(b)) for a, name, b in caption.relations)
    return CaptionTerms(tuple(dict.fromkeys(map(keyword, caption.words))), tuple(dict.fromkeys(relations)))
