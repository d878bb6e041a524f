"""How alike two items are, in whatever both of them have."""

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.feature_extraction.text import TfidfTransformer

from pipeline.categorize.default.batch import Batch, View
from pipeline.encoders import Matrix

MEANING_DECAY, PICTURE_DECAY = 2, 4  # per unit of cosine; any two photos are fairly alike


class Kernel:
    """Similarity to a fixed batch: in meaning, plus in wording, plus in looks."""

    def __init__(self, known: Batch) -> None:
        self._known = known
        self._tfidf = TfidfTransformer(sublinear_tf=True).fit(known.ngrams)
        self._wording: csr_matrix = self._tfidf.transform(known.ngrams).T.tocsr()

    def __call__(self, batch: Batch) -> Matrix:
        similarity: Matrix = (self._tfidf.transform(batch.ngrams) @ self._wording).toarray()
        if self._known.meaning.present.any():
            _add(similarity, batch.meaning, self._known.meaning, MEANING_DECAY)
        if self._known.picture.present.any():
            _add(similarity, batch.picture, self._known.picture, PICTURE_DECAY)
        return similarity


def _add(similarity: Matrix, rows: View, columns: View, decay: float) -> None:
    if rows.present.any():
        cosines = rows.vectors @ columns.vectors.T
        similarity[np.ix_(rows.present, columns.present)] += np.exp(decay * (cosines - 1))
