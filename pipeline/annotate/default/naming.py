"""Learns what each word's regions look like, from photos whose words are tied to no region."""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.special import softmax

from pipeline.annotate.default import layout
from pipeline.annotate.default.segments import Segments
from pipeline.annotate.records import Wording, mentions
from pipeline.encoders import Matrix, unit

ROUNDS = 10
DAMPER = 3.0
# In log odds, while learning and while naming.
TAUGHT_MEANING, TAUGHT_TEXTURE = 25.0, 8.0
MEANING, TEXTURE, PRESENCE = 50.0, 8.0, 1.0
LEAST_PRESENCE = 0.02


class Namer:
    """EM: share each photo's pieces among its words, then regress the shares on the pieces' textures.

    SigLIP's own reading of the pieces starts it off, and keeps apart words that always come together.
    """

    def __init__(
        self, photos: Sequence[Segments], wordings: Sequence[Wording], words: Sequence[str], prompts: Matrix
    ) -> None:
        self._prompts = prompts
        textures = np.vstack([photo.textures for photo in photos])
        self._centre, self._spread = textures.mean(axis=0), textures.std(axis=0) + np.float32(1e-6)
        looks = self._looks(textures)
        factor = cho_factor(looks.T @ looks + DAMPER * np.eye(looks.shape[1], dtype=np.float32))
        own_looks = np.split(looks, np.cumsum([len(photo.areas) for photo in photos])[:-1])
        own_words = [np.flatnonzero(row).tolist() for row in mentions(wordings, words)]

        self._weights = np.zeros((len(words), looks.shape[1]), np.float32)
        self._shares = np.zeros(len(words), np.float32)
        for _ in range(ROUNDS):
            sums, totals = np.zeros_like(self._weights), np.zeros_like(self._shares)
            for photo, look, own, wording in zip(photos, own_looks, own_words, wordings, strict=True):
                scores = TAUGHT_MEANING * photo.contrast(photo.meanings @ prompts[own].T)
                scores += TAUGHT_TEXTURE * photo.contrast(look @ self._weights[own].T, shared=1)
                beliefs = softmax(
                    layout.guided(scores, [words[n] for n in own], wording.relations, photo), axis=1
                )
                sums[own] += beliefs.T @ look
                totals[own] += beliefs.sum(axis=0)
            self._shares = totals / np.float32(len(looks))
            self._weights = cho_solve(factor, (sums - np.outer(self._shares, looks.sum(axis=0))).T).T

    def scores(self, photo: Segments, presence: Matrix) -> Matrix:
        """Log odds by piece and word, given how likely each word is to be anywhere in the photo."""
        return np.asarray(
            MEANING * photo.contrast(photo.meanings @ self._prompts.T)
            + TEXTURE * (self._looks(photo.textures) @ self._weights.T + self._shares)
            + PRESENCE * np.log(np.maximum(presence, LEAST_PRESENCE))
        )

    def _looks(self, textures: Matrix) -> Matrix:
        return unit((textures - self._centre) / self._spread)
