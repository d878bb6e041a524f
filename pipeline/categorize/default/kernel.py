"""How alike two items are, in whatever both of them have."""

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.feature_extraction.text import TfidfTransformer

from pipeline.categorize.default.batch import Batch, View
from pipeline.encoders import Matrix

MEANING_DECAY, SECOND_READING_DECAY, PICTURE_DECAY = 2, 3, 4  # per unit of cosine; photos are all alike
COMMON = 200  # an n-gram that is in more texts than this is multiplied faster as a dense column


class Kernel:
    """Similarity to a fixed batch: in meaning, plus in wording, plus in looks."""

    def __init__(self, known: Batch, reads_twice: bool = False) -> None:
        self._known, self._reads_twice = known, reads_twice
        self._tfidf = TfidfTransformer(sublinear_tf=True).fit(known.ngrams)
        wording = self._tfidf.transform(known.ngrams).T.tocsr()
        texts = wording.getnnz(axis=1)
        common = texts > COMMON
        self._common = np.flatnonzero(common)
        self._dense: Matrix = wording[self._common].toarray()
        wording.data[np.repeat(common, texts)] = 0
        wording.eliminate_zeros()
        self._sparse: csr_matrix = wording

    def __call__(self, batch: Batch) -> Matrix:
        wording = self._tfidf.transform(batch.ngrams)
        similarity: Matrix = (wording @ self._sparse).toarray()
        similarity += wording[:, self._common].toarray() @ self._dense
        if self._known.meaning.present.any():
            _add(similarity, batch.meaning, self._known.meaning, MEANING_DECAY)
        if self._reads_twice and self._known.second_reading.present.any():
            _add(similarity, batch.second_reading, self._known.second_reading, SECOND_READING_DECAY)
        if self._known.picture.present.any():
            _add(similarity, batch.picture, self._known.picture, PICTURE_DECAY)
        return similarity


def _add(similarity: Matrix, rows: View, columns: View, decay: float) -> None:
    if rows.present.any():
        cosines = rows.vectors @ columns.vectors.T
        similarity[np.ix_(rows.present, columns.present)] += np.exp(decay * (cosines - 1))
