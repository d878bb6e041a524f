"""Search queries, as vectors."""

from collections.abc import Callable, Sequence
from functools import cache
from textwrap import wrap
from typing import NamedTuple

import numpy as np

from pipeline.classify.default.multilingual import align_with_english, is_covered
from pipeline.encoders import Encoders, Matrix, l2_normalize
from pipeline.errors import UnusableInputError
from pipeline.retrieval.languages import guess_language
from pipeline.retrieval.multilingual import predict_prompt
from pipeline.text.tokens import ENGLISH

MAX_CHARACTERS = 400  # a little more than SigLIP's 64 tokens hold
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
    """Encodes a description, or the opening of a passage."""
    return encode_queries([text], encoders, search_captions=search_captions)[0]


def encode_queries(texts: Sequence[str], encoders: Encoders, *, search_captions: bool = True) -> list[Query]:
    """Encodes several at once, which keeps all cores busy."""
    openings = [_cut_opening(text) for text in texts]
    has_prompts = encoders.has_image_model or not search_captions
    prompts = encoders.prompts(openings) if has_prompts else np.empty((len(texts), 0), np.float32)
    sentences = encoders.texts(openings) if search_captions else [None] * len(texts)
    return [_make_query(encoders, *parts) for parts in zip(openings, prompts, sentences, strict=True)]


def _make_query(encoders: Encoders, text: str, image_vector: Matrix, caption_vector: Matrix | None) -> Query:
    """Builds a query from the English models' vectors, and for a foreign text the multilingual one's too."""
    language = guess_language(text)
    is_understood = is_covered(language, encoders)

    @cache
    def multilingual_vector() -> Matrix:
        return np.asarray(encoders.multilingual.texts([text])[0])

    def aligned_vector() -> Matrix:
        return align_with_english(multilingual_vector(), encoders)

    if is_understood and language != ENGLISH:
        if len(image_vector):
            predicted = predict_prompt(multilingual_vector(), encoders)
            image_vector = l2_normalize(predicted + DIRECT_WEIGHT * image_vector)
        if caption_vector is not None:
            caption_vector = l2_normalize(aligned_vector() + DIRECT_WEIGHT * caption_vector)
    foreign_vector = None if caption_vector is None else aligned_vector
    return Query(image_vector, caption_vector, True, foreign_vector, is_understood)


def _cut_opening(text: str) -> str:
    """News puts what matters first. Adding the vectors of later parts finds no better photos."""
    if not any(map(str.isalnum, text)):
        raise UnusableInputError("There are no words to search for.")
    words = text.split(maxsplit=MAX_CHARACTERS)[:MAX_CHARACTERS]
    return wrap(" ".join(words)[: 2 * MAX_CHARACTERS], MAX_CHARACTERS)[0]
