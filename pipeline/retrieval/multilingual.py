"""Brings texts in other languages into the spaces in which English captions and photos are searched."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from pipeline.annotate.default.vocabulary import BUILT_IN, encode_prompts
from pipeline.classify.default import seed_data
from pipeline.classify.default.multilingual import align_with_english, is_covered
from pipeline.encoders import Encoders, Matrix, l2_normalize
from pipeline.retrieval.languages import guess_language
from pipeline.text.tokens import ENGLISH

RIDGE_ALPHA = 0.3


def encode_captions(captions: Sequence[str], encoders: Encoders) -> tuple[Matrix, NDArray[np.bool_]]:
    """Returns the captions' vectors, and which of them come from the multilingual encoder.

    A caption that is empty, or in a language that is not covered, has a row of zeros.
    """
    languages = {row: guess_language(caption) for row, caption in enumerate(captions) if caption}
    english = [row for row, code in languages.items() if code == ENGLISH]
    foreign = [row for row, code in languages.items() if code != ENGLISH and is_covered(code, encoders)]
    texts = encoders.texts([captions[row] for row in english] or [""])
    vectors = np.zeros((len(captions), texts.shape[1]), np.float32)
    vectors[english] = texts[: len(english)]
    if foreign:
        vectors[foreign] = align_with_english(
            encoders.multilingual.texts([captions[row] for row in foreign]), encoders
        )
    return vectors, np.isin(np.arange(len(captions)), foreign)


def predict_prompt(vector: Matrix, encoders: Encoders) -> Matrix:
    """Estimates the image model's vector for a text's English translation, from its multilingual vector."""
    weights, intercept = _fit_prompt_regression(encoders.shipped)
    return l2_normalize(vector @ weights + intercept)


@lru_cache(maxsize=1)
def _fit_prompt_regression(encoders: Encoders) -> tuple[Matrix, Matrix]:
    """Fits on English texts alone, since the multilingual encoder gives translations similar vectors."""
    from sklearn.linear_model import Ridge  # slow to import

    seeds = seed_data.load_texts("event", "captions")
    seeds += seed_data.load_texts("event", "scenes") + seed_data.load_texts("setting", "scenes")
    texts = [text for text, _ in seeds]
    prompts = np.vstack([encoders.prompts(texts), encode_prompts(BUILT_IN, encoders)])
    ridge = Ridge(RIDGE_ALPHA).fit(encoders.multilingual.texts([*texts, *BUILT_IN]), prompts)
    return ridge.coef_.T, ridge.intercept_
