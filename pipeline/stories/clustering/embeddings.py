"""Embeds articles: the English ones with the English encoder, and all of them if languages are mixed."""

import logging
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pipeline.encoders import Encoders, Matrix, l2_normalize
from pipeline.encoders.probes import has_multilingual_model
from pipeline.errors import ModelUnavailableError
from pipeline.stories.records import StoryArticle
from pipeline.text import opening
from pipeline.text.languages import is_surely_foreign
from pipeline.text.tokens import ENGLISH

logger = logging.getLogger(__name__)

# A small batch says little about what is common, so its statistics are shrunk by this many articles.
MEAN_PRIOR = 30
COVARIANCE_PRIOR = 2000
RIDGE = 6  # in mean variances; directions with less variance than this are hardly scaled

# These sentences are model-written, on unrelated subjects.
PROBES = (
    "Heavy rain flooded the city and thousands of people left their homes.",
    "The central bank raised interest rates to slow inflation.",
    "The goalkeeper saved a penalty in the last minute of the final.",
    "Astronomers found a planet around a distant star.",
    "A jury convicted the former mayor of taking bribes.",
    "The singer announced a new album and a summer tour.",
    "Doctors are testing a vaccine against malaria.",
    "Both armies agreed to a ceasefire along the border.",
)
MAX_UNRELATED_SIMILARITY = 0.3  # it is near 0 with most encoders, and over 0.7 with some


def embed_english(
    articles: Sequence[StoryArticle], languages: NDArray[np.str_], encoders: Encoders
) -> Matrix:
    """Returns a unit vector for each English article, and zeros for the others."""
    return _embed(articles, languages, languages == ENGLISH, encoders)


def embed_multilingual(
    articles: Sequence[StoryArticle], languages: NDArray[np.str_], encoders: Encoders
) -> Matrix:
    """Returns vectors that compare across languages. They have no columns if not needed or not available."""
    pairs = zip(articles, languages, strict=True)
    if any(is_surely_foreign(article.title, article.text, language) for article, language in pairs):
        try:
            if has_multilingual_model(encoders):
                return _embed(articles, languages, np.full(len(articles), True), encoders.multilingual)
        except ModelUnavailableError as error:
            if np.mean(languages == ENGLISH) < 0.5:
                raise
            logger.warning("Articles that are not in English are clustered by their words alone. %s", error)
    return np.zeros((len(articles), 0), np.float32)


def _embed(
    articles: Sequence[StoryArticle],
    languages: NDArray[np.str_],
    wanted: NDArray[np.bool_],
    encoders: Encoders,
) -> Matrix:
    openings = [opening(article.title, article.text) for article in articles]
    rows = [row for row in np.flatnonzero(wanted) if openings[row]]
    if not rows:
        return np.zeros((len(articles), 0), np.float32)
    vectors = _centre_if_needed(encoders.texts([openings[row] for row in rows]), encoders)
    embeddings = np.zeros((len(articles), vectors.shape[1]), np.float32)
    embeddings[rows] = _whiten(_centre_each_language(vectors, languages[rows]))
    return embeddings


def _centre_each_language(vectors: Matrix, languages: NDArray[np.str_]) -> Matrix:
    """Removes what all articles share, and then what those in one language share."""
    centred: Matrix = vectors - vectors.sum(axis=0) / (len(vectors) + MEAN_PRIOR)
    for language in np.unique(languages):
        members = centred[languages == language]
        centred[languages == language] -= members.sum(axis=0) / (len(members) + MEAN_PRIOR)
    return centred


def _whiten(vectors: Matrix) -> Matrix:
    """Damps the directions in which many articles vary. Those tell subjects apart, and the rest events."""
    variances, directions = np.linalg.eigh(vectors.T @ vectors)
    ridge = RIDGE * (len(vectors) + COVARIANCE_PRIOR) / len(variances)
    return l2_normalize(vectors @ (directions / np.sqrt(variances + ridge)))


def _centre_if_needed(vectors: Matrix, encoders: Encoders) -> Matrix:
    """Subtracts the direction that all vectors share, if the encoder makes unrelated texts look similar."""
    unrelated = encoders.shipped.texts(PROBES)
    if (unrelated @ unrelated.T)[np.triu_indices(len(PROBES), 1)].mean() < MAX_UNRELATED_SIMILARITY:
        return vectors
    centred: Matrix = vectors - unrelated.mean(axis=0)
    centred /= np.linalg.norm(centred, axis=1, keepdims=True)
    return centred
