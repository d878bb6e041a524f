"""Embeds articles. A few probe sentences reveal what the configured encoder can be trusted with."""

from collections.abc import Sequence

import numpy as np

from pipeline.encoders import Encoders, Matrix
from pipeline.stories.records import StoryArticle
from pipeline.text import opening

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
TRANSLATIONS = (
    "Сильный дождь затопил город, и тысячи людей покинули свои дома.",
    "Die Notenbank hat die Zinsen erhöht, um die Teuerung zu bremsen.",
    "门将在决赛最后一分钟扑出了点球。",
)
MAX_UNRELATED_SIMILARITY = 0.3  # it is near 0 with most encoders, and over 0.7 with some
MIN_TRANSLATION_SIMILARITY = 0.5


def embed_articles(articles: Sequence[StoryArticle], encoders: Encoders) -> Matrix:
    """Returns unit vectors, such that those of unrelated articles are about orthogonal."""
    openings = [opening(article.title, article.text) for article in articles]
    return _centre_if_needed(encoders.texts(openings), encoders)


def is_multilingual(encoders: Encoders) -> bool:
    """Tests the encoder on translations. To an English one, all texts in a foreign language look alike."""
    foreign = _centre_if_needed(encoders.shipped.texts(TRANSLATIONS), encoders)
    english = _centre_if_needed(encoders.shipped.texts(PROBES[: len(TRANSLATIONS)]), encoders)
    return bool(np.vecdot(foreign, english).mean() > MIN_TRANSLATION_SIMILARITY)


def _centre_if_needed(vectors: Matrix, encoders: Encoders) -> Matrix:
    """Subtracts the direction that all vectors share, if the encoder makes unrelated texts look similar."""
    unrelated = encoders.shipped.texts(PROBES)
    if (unrelated @ unrelated.T)[np.triu_indices(len(PROBES), 1)].mean() < MAX_UNRELATED_SIMILARITY:
        return vectors
    centred: Matrix = vectors - unrelated.mean(axis=0)
    centred /= np.linalg.norm(centred, axis=1, keepdims=True)
    return centred
