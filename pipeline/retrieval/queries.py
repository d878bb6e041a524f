"""What is searched for, as vectors."""

from textwrap import wrap
from typing import NamedTuple

import numpy as np
import sentencex

from pipeline.encoders import Encoders, Matrix, unit
from pipeline.errors import UnusableInputError

PART_CHARACTERS = 400  # a little more than SigLIP's 64 tokens hold
MOST_PARTS = 12
READ_CHARACTERS = 200_000


class Query(NamedTuple):
    pixels: Matrix  # in the space of photos
    words: Matrix | None = None  # in the space of captions
    is_text: bool = False


def describe(text: str, encoders: Encoders, *, words: bool = True) -> Query:
    """A description, or a passage of any length. Without `words`, captions are not searched."""
    if not any(map(str.isalnum, text)):
        raise UnusableInputError("There are no words to search for.")
    parts = _parts(" ".join(text[:READ_CHARACTERS].split()))
    weights = 1 / np.arange(1, len(parts) + 1, dtype=np.float32)  # news puts what matters first
    pixels = (
        unit(weights @ encoders.prompts(parts)) if encoders.sees or not words else np.empty(0, np.float32)
    )
    return Query(pixels, unit(weights @ encoders.texts(parts)) if words else None, is_text=True)


def _parts(text: str) -> list[str]:
    """As much of the opening as fits, the first sentence, and then even samples of the rest."""
    first = next(iter(sentencex.segment("en", text[:PART_CHARACTERS])), text).strip()
    opening, *rest = wrap(text, PART_CHARACTERS) or [text]
    return list(dict.fromkeys([opening, first, *rest[:: 1 + len(rest) // MOST_PARTS]]))
