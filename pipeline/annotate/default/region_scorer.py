"""Learns what each word's regions look like, from photos whose words are tied to no region."""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.special import softmax

from pipeline.annotate.default import spatial
from pipeline.annotate.default.segments import Segments
from pipeline.annotate.records import CaptionTerms, label_matrix
from pipeline.encoders import Matrix, l2_normalize

ROUNDS = 10
RIDGE_ALPHA = 3.0
# These weights give logits, while fitting and then while predicting.
FIT_EMBEDDING_WEIGHT, FIT_TEXTURE_WEIGHT = 25.0, 8.0
EMBEDDING_WEIGHT, TEXTURE_WEIGHT, PRESENCE_WEIGHT = 50.0, 8.0, 1.0
MIN_PRESENCE = 0.02


class RegionScorer:
    """Learns by EM: it softly assigns each photo's segments to its words, then regresses that on texture.

    SigLIP's zero-shot scores for the segments initialize it, and separate words that always occur together.
    """

    def __init__(
        self,
        photos: Sequence[Segments],
        captions: Sequence[CaptionTerms],
        words: Sequence[str],
        prompts: Matrix,
    ) -> None:
        self._prompts = prompts
        textures = np.vstack([photo.textures for photo in photos])
        self._mean, self._std = textures.mean(axis=0), textures.std(axis=0) + np.float32(1e-6)
        all_features = self._standardize(textures)
        penalty = RIDGE_ALPHA * np.eye(all_features.shape[1], dtype=np.float32)
        cholesky = cho_factor(all_features.T @ all_features + penalty)
        photo_features = np.split(all_features, np.cumsum([len(photo.areas) for photo in photos])[:-1])
        photo_words = [np.flatnonzero(row).tolist() for row in label_matrix(captions, words)]

        self._weights = np.zeros((len(words), all_features.shape[1]), np.float32)
        self._intercepts = np.zeros(len(words), np.float32)
        for _ in range(ROUNDS):
            sums, totals = np.zeros_like(self._weights), np.zeros_like(self._intercepts)
            for photo, features, columns, caption in zip(
                photos, photo_features, photo_words, captions, strict=True
            ):
                scores = FIT_EMBEDDING_WEIGHT * photo.centre(photo.embeddings @ prompts[columns].T)
                scores += FIT_TEXTURE_WEIGHT * photo.centre(features @ self._weights[columns].T, amount=1)
                scores = spatial.apply_relation_hints(
                    scores, [words[n] for n in columns], caption.relations, photo
                )
                responsibilities = softmax(scores, axis=1)
                sums[columns] += responsibilities.T @ features
                totals[columns] += responsibilities.sum(axis=0)
            self._intercepts = totals / np.float32(len(all_features))
            centred_sums = sums - np.outer(self._intercepts, all_features.sum(axis=0))
            self._weights = cho_solve(cholesky, centred_sums.T).T

    def score(self, photo: Segments, presence: Matrix) -> Matrix:
        """Returns logits by segment and word. `presence` is each word's probability for the whole photo."""
        return np.asarray(
            EMBEDDING_WEIGHT * photo.centre(photo.embeddings @ self._prompts.T)
            + TEXTURE_WEIGHT * (self._standardize(photo.textures) @ self._weights.T + self._intercepts)
            + PRESENCE_WEIGHT * np.log(np.maximum(presence, MIN_PRESENCE))
        )

    def _standardize(self, textures: Matrix) -> Matrix:
        return l2_normalize((textures - self._mean) / self._std)
