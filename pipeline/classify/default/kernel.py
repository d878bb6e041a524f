"""The similarity of two samples, summed over the inputs that both of them have."""

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.feature_extraction.text import TfidfTransformer

from pipeline.classify.default.batch import SampleBatch
from pipeline.classify.default.embeddings import MaskedEmbeddings
from pipeline.encoders import Matrix

TEXT_DECAY, PROMPT_DECAY, IMAGE_DECAY = 2, 3, 4  # per unit of cosine; images all lie close together
MAX_SPARSE_DOCUMENT_FREQUENCY = 200  # a more frequent n-gram is multiplied faster as a dense column


class SampleKernel:
    """Computes similarity to a fixed batch, as a sum over n-grams, text embeddings and image embeddings."""

    def __init__(self, reference: SampleBatch, use_prompt_embeddings: bool = False) -> None:
        self._reference, self._use_prompt_embeddings = reference, use_prompt_embeddings
        self._tfidf = TfidfTransformer(sublinear_tf=True).fit(reference.ngram_counts)
        tfidf = self._tfidf.transform(reference.ngram_counts).T.tocsr()
        document_frequency = tfidf.getnnz(axis=1)
        common = document_frequency > MAX_SPARSE_DOCUMENT_FREQUENCY
        self._common = np.flatnonzero(common)
        self._dense: Matrix = tfidf[self._common].toarray()
        tfidf.data[np.repeat(common, document_frequency)] = 0
        tfidf.eliminate_zeros()
        self._sparse: csr_matrix = tfidf

    def __call__(self, batch: SampleBatch) -> Matrix:
        tfidf = self._tfidf.transform(batch.ngram_counts)
        similarity: Matrix = (tfidf @ self._sparse).toarray()
        similarity += tfidf[:, self._common].toarray() @ self._dense
        reference = self._reference
        if reference.main_texts.aligned.present.any():
            _add_rbf(similarity, batch.main_texts.aligned, reference.main_texts.aligned, TEXT_DECAY)
        if self._use_prompt_embeddings and reference.short_prompt_embeddings.present.any():
            _add_rbf(
                similarity, batch.short_prompt_embeddings, reference.short_prompt_embeddings, PROMPT_DECAY
            )
        if reference.image_embeddings.present.any():
            _add_rbf(similarity, batch.image_embeddings, reference.image_embeddings, IMAGE_DECAY)
        return similarity


def _add_rbf(similarity: Matrix, rows: MaskedEmbeddings, columns: MaskedEmbeddings, decay: float) -> None:
    if rows.present.any():
        cosines = rows.vectors @ columns.vectors.T
        similarity[np.ix_(rows.present, columns.present)] += np.exp(decay * (cosines - 1))
