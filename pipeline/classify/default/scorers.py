"""Small models built from the seed examples. Each returns logits, and zeros where it has no input."""

import re
from collections.abc import Callable, Sequence

import numpy as np
from scipy.special import logsumexp
from sklearn.linear_model import Ridge
from sklearn.utils.class_weight import compute_sample_weight

from pipeline.classify.default.batch import NGRAM_VECTORIZER, stem_text
from pipeline.classify.default.embeddings import MaskedEmbeddings
from pipeline.classify.default.seed_data import LabelledTexts
from pipeline.classify.protocols import Scores
from pipeline.encoders import Matrix

Encode = Callable[[Sequence[str]], Matrix]

DENSITY_SCALE = 20  # the kernel density's inverse bandwidth, per unit of cosine
IMAGE_LOGIT_SCALE = 100  # about the temperature that SigLIP learned
POSITION_DECAY = 0.85  # a term's weight is multiplied by this for each word before it


def one_hot(labels: Sequence[str], classes: Sequence[str]) -> Scores:
    return np.asarray(np.array(labels, str)[:, None] == np.array(classes), np.float64)


class ExemplarScorer:
    """Compares embeddings with those of labelled texts. No category gains by having more texts."""

    def __init__(self, texts: LabelledTexts, classes: Sequence[str], encode: Encode) -> None:
        self._vectors = encode([text for text, _ in texts])
        self._membership = one_hot([label for _, label in texts], classes)

    def score_density(self, embeddings: MaskedEmbeddings) -> Scores:
        """Returns the log kernel density of each category's texts at each embedding."""

        def log_density(vectors: Matrix) -> Scores:
            similarities = DENSITY_SCALE * vectors @ self._vectors.T
            return np.column_stack(
                [logsumexp(similarities, 1, in_class / in_class.sum()) for in_class in self._membership.T]
            )

        return self._score_present(embeddings, log_density)

    def score_ridge(self, embeddings: MaskedEmbeddings, alpha: float) -> Scores:
        """Scores by ridge regression, which weights what sets the categories apart."""
        weights = compute_sample_weight("balanced", self._membership.argmax(axis=1))
        ridge = Ridge(alpha).fit(self._vectors, self._membership, weights)
        return self._score_present(embeddings, ridge.predict)

    def score_mean_similarity(self, embeddings: MaskedEmbeddings) -> Scores:
        """Scores by mean similarity, since images lie too far from all texts for anything finer."""
        centroids = self._vectors.T @ self._membership / self._membership.sum(axis=0)
        return self._score_present(embeddings, lambda vectors: IMAGE_LOGIT_SCALE * vectors @ centroids)

    def _score_present(self, embeddings: MaskedEmbeddings, score: Callable[[Matrix], Scores]) -> Scores:
        scores = np.zeros((len(embeddings.present), self._membership.shape[1]))
        if embeddings.present.any():
            scores[embeddings.present] = score(embeddings.vectors)
        return scores


class LexiconScorer:
    """Looks for words and word pairs that suggest a category."""

    def __init__(self, terms: LabelledTexts, classes: Sequence[str]) -> None:
        self._zeros = np.zeros(len(classes))
        self._votes: dict[str, Scores] = {}
        for term, label in terms:
            self._votes.setdefault(stem_text(term), self._zeros.copy())[classes.index(label)] = 1
        self._analyzer = NGRAM_VECTORIZER.build_analyzer()

    def score_term_counts(self, texts: Sequence[str]) -> Scores:
        """Counts each category's distinct terms. The score grows as the square root of their number."""
        counts = np.array(
            [
                sum((self._votes[term] for term in self._votes.keys() & self._analyzer(text)), self._zeros)
                for text in texts
            ]
        )
        return np.asarray(counts / np.sqrt(1 + counts.sum(axis=1, keepdims=True)))

    def score_term_positions(self, texts: Sequence[str]) -> Scores:
        """Scores how early each category's first term comes. A caption opens with its subject and verb."""
        scores = np.zeros((len(texts), len(self._zeros)))
        for row, text in zip(scores, texts, strict=True):
            for position, word in enumerate(re.findall(r"\w+", stem_text(text))):
                if word in self._votes:
                    np.maximum(row, self._votes[word] * POSITION_DECAY**position, out=row)
        return scores
