"""Embeddings, as far as the encoder can be trusted with them. A few sentences test what it can do."""

from collections.abc import Sequence

import numpy as np

from pipeline.encoders import Encoders, Matrix
from pipeline.stories.records import Document
from pipeline.text import opening

# Model-written, on unrelated subjects.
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
CROWDED = 0.3  # the cosine of unrelated texts: near 0 with most encoders, over 0.7 with some
TRANSLATED = 0.5


def meanings(documents: Sequence[Document], encoders: Encoders) -> Matrix:
    """Unit vectors, under which unrelated articles are about orthogonal."""
    return _spread(encoders.texts([opening(doc.title, doc.text) for doc in documents]), encoders)


def is_multilingual(encoders: Encoders) -> bool:
    """To an English encoder, all texts in one foreign language look alike."""
    foreign = _spread(encoders.shipped.texts(TRANSLATIONS), encoders)
    english = _spread(encoders.shipped.texts(PROBES[: len(TRANSLATIONS)]), encoders)
    return bool(np.vecdot(foreign, english).mean() > TRANSLATED)


def _spread(vectors: Matrix, encoders: Encoders) -> Matrix:
    unrelated = encoders.shipped.texts(PROBES)
    if (unrelated @ unrelated.T)[np.triu_indices(len(PROBES), 1)].mean() < CROWDED:
        return vectors
    centred: Matrix = vectors - unrelated.mean(axis=0)
    centred /= np.linalg.norm(centred, axis=1, keepdims=True)
    return centred
