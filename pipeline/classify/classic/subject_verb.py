"""Classifies by the main subject and verb alone (Sable, "Robust Statistical Techniques", slides 50 to 64).

The slides give no formulas. Here two subjects are as similar as the verbs they take, and two verbs as their
subjects: the cosine of their positive pointwise mutual information over the pairs of all samples, labelled or
not. A word's distribution over the classes is its own in the training set, smoothed by those of the training
set's words in proportion to their similarity. The subject's and the verb's are multiplied. A name could be
anyone, so NAME resembles no word and makes no two verbs alike.
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array
from sklearn.feature_extraction import DictVectorizer
from sklearn.preprocessing import normalize

from pipeline.classify.classic.base import Labels
from pipeline.classify.classic.calibrated import CalibratedClassifier, Vectorize
from pipeline.classify.protocols import Scores
from pipeline.classify.records import Sample
from pipeline.text.clauses import NAME, main_clause
from pipeline.text.sentences import extract_sentences
from pipeline.text.tokens import ENGLISH

MAX_SIMILAR_COUNT = 2.0  # all similar words together count for at most this many uses of the word itself
PRIOR_PSEUDO_COUNT = 1.0


class WordLogOdds:
    def __init__(self, clauses: csr_array, labels: Labels, ppmi_vectors: csr_array) -> None:
        membership = (labels[:, None] == np.unique(labels)).astype(np.float64)
        self.class_priors = membership.mean(axis=0)
        own_counts = clauses.T @ membership
        # Multiplying in this order never forms the matrix of similarities.
        similar_counts = ppmi_vectors @ (ppmi_vectors.T @ own_counts)
        similar_counts *= MAX_SIMILAR_COUNT / (similar_counts.sum(axis=1, keepdims=True) + MAX_SIMILAR_COUNT)
        smoothed = own_counts + similar_counts + PRIOR_PSEUDO_COUNT * self.class_priors
        self.weights = np.log(normalize(smoothed, "l1") / self.class_priors)

    def decision_function(self, clauses: csr_array) -> Scores:
        return np.asarray(clauses @ self.weights + np.log(self.class_priors))


class SubjectVerbClassifier(CalibratedClassifier):
    def explain(self, X: Sequence[Sample]) -> list[tuple[str, ...]]:
        """Returns each sample's subject and verb, if they are in the vocabulary."""
        return [
            tuple(
                lemma
                for role, lemma in _extract_roles(sample).items()
                if lemma != NAME and f"{role}={lemma}" in self.words_.vocabulary_
            )
            for sample in X
        ]

    def _fit_vectorizer(self, samples: Sequence[Sample]) -> Vectorize:
        self.words_ = DictVectorizer()
        # NAME is always included, so that the vocabulary is never empty.
        pairs = self.words_.fit_transform(
            [{"subject": NAME}, *map(_extract_roles, [*samples, *self.context.subsample_unlabelled()])]
        )
        self.ppmi_vectors_ = _compute_ppmi_vectors(
            csr_array(pairs), self.words_.vocabulary_[f"subject={NAME}"]
        )
        return lambda samples: csr_array(self.words_.transform(map(_extract_roles, samples)))

    def _train(self, vectors: csr_array, labels: Labels) -> WordLogOdds:
        return WordLogOdds(vectors, labels, self.ppmi_vectors_)


def _extract_roles(sample: Sample) -> dict[str, str]:
    clause = main_clause(
        sample.caption.strip() or next(extract_sentences(sample.text, ENGLISH), sample.title or sample.text)
    )
    return {role: lemma for role, lemma in clause._asdict().items() if lemma}


def _compute_ppmi_vectors(pairs: csr_array, name_column: int) -> csr_array:
    """Returns a unit vector for each word, of its positive pointwise mutual information with each other."""
    cooccurrences = (pairs.T @ pairs).tocoo()
    rows, columns = cooccurrences.coords
    counts = cooccurrences.data * ((rows != columns) & (rows != name_column) & (columns != name_column))
    totals = np.bincount(rows, counts, cooccurrences.shape[0]).clip(1)
    cooccurrences.data = np.log(np.maximum(counts * counts.sum() / 2 / (totals[rows] * totals[columns]), 1))
    return csr_array(normalize(cooccurrences.tocsr()))
