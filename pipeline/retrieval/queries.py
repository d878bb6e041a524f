"""Search queries, as vectors."""

from textwrap import wrap
from typing import NamedTuple

import numpy as np
import sentencex

from pipeline.encoders import Encoders, Matrix, l2_normalize
from pipeline.errors import UnusableInputError

CHUNK_CHARACTERS = 400  # a little more than SigLIP's 64 tokens hold
MAX_CHUNKS = 12
MAX_CHARACTERS = 200_000


class Query(NamedTuple):
    image_vector: Matrix  # in the image model's space
    caption_vector: Matrix | None = None  # in the text model's space
    is_text: bool = False


def encode_query(text: str, encoders: Encoders, *, search_captions: bool = True) -> Query:
    """Encodes a description, or a passage of any length."""
    if not any(map(str.isalnum, text)):
        raise UnusableInputError("There are no words to search for.")
    chunks = _select_chunks(" ".join(text[:MAX_CHARACTERS].split()))
    weights = 1 / np.arange(1, len(chunks) + 1, dtype=np.float32)  # News puts what matters first.
    search_images = encoders.has_image_model or not search_captions
    image_vector = (
        l2_normalize(weights @ encoders.prompts(chunks)) if search_images else np.empty(0, np.float32)
    )
    caption_vector = l2_normalize(weights @ encoders.texts(chunks)) if search_captions else None
    return Query(image_vector, caption_vector, is_text=True)


def _select_chunks(text: str) -> list[str]:
    """Returns as much of the opening as fits, the first sentence, and evenly spaced samples of the rest."""
    first = next(iter(sentencex.segment("en", text[:CHUNK_CHARACTERS])), text).strip()
    opening, *rest = wrap(text, CHUNK_CHARACTERS) or [text]
    return list(dict.fromkeys([opening, first, *rest[:: 1 + len(rest) // MAX_CHUNKS]]))
