"""Small models built from shipped texts. Each gives log odds, and zeros for an item that it cannot judge."""

import re
from collections.abc import Callable, Sequence

import numpy as np
from scipy.special import logsumexp
from sklearn.linear_model import Ridge
from sklearn.utils.class_weight import compute_sample_weight

from pipeline.categorize.default.batch import NGRAMS, Scores, View, stemmed
from pipeline.categorize.default.library import Labelled
from pipeline.encoders import Matrix

Encode = Callable[[Sequence[str]], Matrix]

SHARPNESS = 20  # of the kernel density, per unit of cosine
PICTURE_SCALE = 100  # about the temperature that SigLIP learned
FADING = 0.85  # what is left of a term's claim to be the subject after each word before it


def one_hot(labels: Sequence[str], classes: Sequence[str]) -> Scores:
    return np.asarray(np.array(labels, str)[:, None] == np.array(classes), np.float64)


class Exemplars:
    """Compares vectors with those of labelled texts. No category gains by having more texts than another."""

    def __init__(self, texts: Labelled, classes: Sequence[str], encode: Encode) -> None:
        self._vectors = encode([text for text, _ in texts])
        self._members = one_hot([label for _, label in texts], classes)

    def density(self, view: View) -> Scores:
        """How closely each category's texts crowd around the vector."""

        def log_density(vectors: Matrix) -> Scores:
            near = SHARPNESS * vectors @ self._vectors.T
            return np.column_stack([logsumexp(near, 1, member / member.sum()) for member in self._members.T])

        return self._judge(view, log_density)

    def contrast(self, view: View, alpha: float) -> Scores:
        """Ridge regression, which attends to what sets the categories apart."""
        weights = compute_sample_weight("balanced", self._members.argmax(axis=1))
        return self._judge(view, Ridge(alpha).fit(self._vectors, self._members, weights).predict)

    def likeness(self, view: View) -> Scores:
        """Mean similarity. Pictures lie too far from all texts for anything finer."""
        centres = self._vectors.T @ self._members / self._members.sum(axis=0)
        return self._judge(view, lambda vectors: PICTURE_SCALE * vectors @ centres)

    def _judge(self, view: View, score: Callable[[Matrix], Scores]) -> Scores:
        scores = np.zeros((len(view.present), self._members.shape[1]))
        if view.present.any():
            scores[view.present] = score(view.vectors)
        return scores


class Lexicon:
    """Looks for words and word pairs that suggest a category."""

    def __init__(self, terms: Labelled, classes: Sequence[str]) -> None:
        self._nothing = np.zeros(len(classes))
        self._votes: dict[str, Scores] = {}
        for term, label in terms:
            self._votes.setdefault(stemmed(term), self._nothing.copy())[classes.index(label)] = 1
        self._split = NGRAMS.build_analyzer()

    def counts(self, texts: Sequence[str]) -> Scores:
        """Distinct terms of each category. Their worth grows as the root of their number."""
        found = np.array(
            [
                sum((self._votes[term] for term in self._votes.keys() & self._split(text)), self._nothing)
                for text in texts
            ]
        )
        return np.asarray(found / np.sqrt(1 + found.sum(axis=1, keepdims=True)))

    def earliness(self, texts: Sequence[str]) -> Scores:
        """How soon each category's first term comes. A caption opens with its subject and verb."""
        scores = np.zeros((len(texts), len(self._nothing)))
        for row, text in zip(scores, texts, strict=True):
            for place, word in enumerate(re.findall(r"\w+", stemmed(text))):
                if word in self._votes:
                    np.maximum(row, self._votes[word] * FADING**place, out=row)
        return scores
