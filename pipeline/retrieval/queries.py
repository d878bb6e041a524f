"""Search queries, as vectors."""

from collections.abc import Callable
from functools import cache
from textwrap import wrap
from typing import NamedTuple

import numpy as np
import sentencex

from pipeline.classify.default.multilingual import align_with_english, is_covered
from pipeline.encoders import Encoders, Matrix, l2_normalize
from pipeline.errors import UnusableInputError
from pipeline.retrieval.languages import guess_language
from pipeline.retrieval.multilingual import predict_prompt
from pipeline.text.tokens import ENGLISH

CHUNK_CHARACTERS = 400  # a little more than SigLIP's 64 tokens hold
MAX_CHUNKS = 12
MAX_CHARACTERS = 200_000
# The English models know the names in a foreign query, and some of its words, so their own vectors count too.
DIRECT_WEIGHT = 0.5


class Query(NamedTuple):
    image_vector: Matrix  # in the image model's space
    caption_vector: Matrix | None = None  # in the text model's space
    is_text: bool = False
    # This gives the vector for foreign captions. It is called only if there are any, as it needs their model.
    foreign_caption_vector: Callable[[], Matrix] | None = None
    is_understood: bool = True  # False in a language that is not covered, where no hit is a match


def encode_query(text: str, encoders: Encoders, *, search_captions: bool = True) -> Query:
    """Encodes a description, or a passage of any length."""
    if not any(map(str.isalnum, text)):
        raise UnusableInputError("There are no words to search for.")
    chunks = _select_chunks(" ".join(text[:MAX_CHARACTERS].split()))
    weights = 1 / np.arange(1, len(chunks) + 1, dtype=np.float32)  # News puts what matters first.
    language = guess_language(text.strip())
    is_understood = is_covered(language, encoders)
    is_foreign = is_understood and language != ENGLISH

    @cache
    def multilingual_vector() -> Matrix:
        return l2_normalize(weights @ encoders.multilingual.texts(chunks))

    def aligned_vector() -> Matrix:
        return align_with_english(multilingual_vector(), encoders)

    image_vector, caption_vector = np.empty(0, np.float32), None
    if encoders.has_image_model or not search_captions:
        image_vector = l2_normalize(weights @ encoders.prompts(chunks))
        if is_foreign:
            predicted = predict_prompt(multilingual_vector(), encoders)
            image_vector = l2_normalize(predicted + DIRECT_WEIGHT * image_vector)
    if search_captions:
        caption_vector = l2_normalize(weights @ encoders.texts(chunks))
        if is_foreign:
            caption_vector = l2_normalize(aligned_vector() + DIRECT_WEIGHT * caption_vector)
    return Query(
        image_vector, caption_vector, True, aligned_vector if search_captions else None, is_understood
    )


def _select_chunks(text: str) -> list[str]:
    """Returns as much of the opening as fits, the first sentence, and evenly spaced samples of the rest."""
    first = next(iter(sentencex.segment("en", text[:CHUNK_CHARACTERS])), text).strip()
    opening, *rest = wrap(text, CHUNK_CHARACTERS) or [text]
    return list(dict.fromkeys([opening, first, *rest[:: 1 + len(rest) // MAX_CHUNKS]]))
