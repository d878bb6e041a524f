"""Categorizing by the main subject and verb alone (Sable, "Robust Statistical Techniques", slides 50 to 64).

The slides give no formulas. Here two subjects are as similar as the verbs they take, and two verbs as their
subjects: the cosine of their positive pointwise mutual information over the pairs of all items, labelled or
not. A word's distribution over the classes is its own in the training set, smoothed by those of the training
set's words in proportion to their similarity. The subject's and the verb's are multiplied. A name could be
anyone, so NAME resembles no word and makes no two verbs alike.
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array
from sklearn.feature_extraction import DictVectorizer
from sklearn.preprocessing import normalize

from pipeline.categorize.classic.method import Labels, Table
from pipeline.categorize.classic.scorer import Scorer, Vectorize
from pipeline.categorize.records import Item
from pipeline.features.clauses import NAME, main_clause
from pipeline.stories.sentences import prose
from pipeline.stories.words import ENGLISH

SIMILAR_SIGHTINGS = 2.0  # all similar words together count for at most this many sightings of the word itself
PRIOR_SIGHTINGS = 1.0


class WordOdds:
    def __init__(self, clauses: csr_array, labels: Labels, profiles: csr_array) -> None:
        members = (labels[:, None] == np.unique(labels)).astype(np.float64)
        self.shares = members.mean(axis=0)
        own = clauses.T @ members
        similar = profiles @ (profiles.T @ own)  # the table of similarities itself is never formed
        similar *= SIMILAR_SIGHTINGS / (similar.sum(axis=1, keepdims=True) + SIMILAR_SIGHTINGS)
        self.weights = np.log(normalize(own + similar + PRIOR_SIGHTINGS * self.shares, "l1") / self.shares)

    def decision_function(self, clauses: csr_array) -> Table:
        return np.asarray(clauses @ self.weights + np.log(self.shares))


class SubjectVerb(Scorer):
    def explain(self, X: Sequence[Item]) -> list[tuple[str, ...]]:
        """The subject and the verb, as far as the model knows them."""
        return [
            tuple(
                lemma
                for role, lemma in _roles(item).items()
                if lemma != NAME and f"{role}={lemma}" in self.words_.vocabulary_
            )
            for item in X
        ]

    def _vectorizer(self, items: Sequence[Item]) -> Vectorize:
        self.words_ = DictVectorizer()
        # A name is always among the words, so that there are some.
        pairs = self.words_.fit_transform(
            [{"subject": NAME}, *map(_roles, [*items, *self.context.archive()])]
        )
        self.profiles_ = _profiles(csr_array(pairs), self.words_.vocabulary_[f"subject={NAME}"])
        return lambda items: csr_array(self.words_.transform(map(_roles, items)))

    def _train(self, vectors: csr_array, labels: Labels) -> WordOdds:
        return WordOdds(vectors, labels, self.profiles_)


def _roles(item: Item) -> dict[str, str]:
    clause = main_clause(item.caption.strip() or next(prose(item.text, ENGLISH), item.title or item.text))
    return {role: lemma for role, lemma in clause._asdict().items() if lemma}


def _profiles(pairs: csr_array, name: int) -> csr_array:
    """For each word, a unit vector of how much more often than by chance it is paired with each other."""
    together = (pairs.T @ pairs).tocoo()
    rows, columns = together.coords
    counts = together.data * ((rows != columns) & (rows != name) & (columns != name))
    totals = np.bincount(rows, counts, together.shape[0]).clip(1)
    together.data = np.log(np.maximum(counts * counts.sum() / 2 / (totals[rows] * totals[columns]), 1))
    return csr_array(normalize(together.tocsr()))
