"""Decides which encoder reads a text, and relates the two encoders' vectors."""

import logging
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from weakref import WeakKeyDictionary

import numpy as np
from scipy.linalg import orthogonal_procrustes

from pipeline.classify.default import seed_data
from pipeline.classify.taxonomy import EVENT, SECTION
from pipeline.encoders import Encoders, Matrix
from pipeline.encoders.probes import has_multilingual_model
from pipeline.errors import ModelUnavailableError
from pipeline.text.languages import detect_language, is_surely_foreign
from pipeline.text.tokens import ENGLISH, ENGLISH_STOP_WORDS, get_stop_words, split_words

# The languages on the default multilingual model's card, and the detector's other codes for them.
COVERED_LANGUAGES = frozenset(
    """ar bg bs ca cs da de el en es et fa fi fr gl gu he hi hr hu hy id it ja ka ko ku lt lv mk mn mr ms my
    nb nl nn no pl pt ro ru sk sl sq sr sv th tr uk ur vi zh ary arz wuu yue""".split()  # noqa: SIM905
)
MAX_HEADLINE_WORDS = 15

logger = logging.getLogger(__name__)
_is_available = WeakKeyDictionary[Encoders, bool]()  # so that a run tries a download once, not for each text


@lru_cache(maxsize=20_000)  # each task and each fold asks again
def choose_language(text: str, declared: str) -> str:
    """Returns a text's language. Names mislead the detector, so a short text must confirm it."""
    words = split_words(text)
    if not any(map(str.isalpha, text)):
        return ENGLISH
    language = detect_language(text, "", declared)
    if language in (ENGLISH, declared[:2].lower()) or len(words) > MAX_HEADLINE_WORDS:
        return language
    is_confirmed = is_surely_foreign(text, "", language) or _has_foreign_wording(words, language)
    return language if is_confirmed else ENGLISH


def _has_foreign_wording(words: Sequence[str], language: str) -> bool:
    """Looks for foreign letters or stop words, beyond those of names such as "Atlético de Madrid"."""
    import simplemma  # slow to import

    if any(letter.isalpha() and "LATIN" not in unicodedata.name(letter, "") for letter in "".join(words)):
        return True
    stop_words = get_stop_words(language) - ENGLISH_STOP_WORDS
    if not any(not word.isascii() or (len(word) > 1 and word.casefold() in stop_words) for word in words):
        return False
    common_words = (word for word in words if word.islower() and word.isalpha() and len(word) > 2)
    return any(word in stop_words or not simplemma.is_known(word, ENGLISH) for word in common_words)


def is_covered(language: str, encoders: Encoders) -> bool:
    if language == ENGLISH:
        return True
    return language in COVERED_LANGUAGES and has_multilingual_model(encoders) and can_encode_foreign(encoders)


def can_encode_foreign(encoders: Encoders) -> bool:
    """Fetches the multilingual model if need be. Without it, foreign texts must not stop the English ones."""
    if encoders.multilingual is encoders:
        return True
    if encoders not in _is_available:
        try:
            encoders.multilingual.run_model("sentence", [""])
            _is_available[encoders] = True
        except ModelUnavailableError as error:
            logger.warning("Texts that are not in English cannot be read for now. %s", error)
            _is_available[encoders] = False
    return _is_available[encoders]


def lacks_multilingual_model(encoders: Encoders) -> bool:
    """Returns whether a download was tried, and failed."""
    return _is_available.get(encoders) is False


def align_with_english(vectors: Matrix, encoders: Encoders) -> Matrix:
    """Rotates multilingual vectors toward the English encoder's, which keeps their mutual similarities."""
    return vectors if encoders.multilingual is encoders else vectors @ _fit_rotation(encoders.shipped)


@lru_cache(maxsize=1)
def _fit_rotation(encoders: Encoders) -> Matrix:
    seeds = seed_data.load_texts(SECTION.id, "articles") + seed_data.load_texts(EVENT.id, "captions")
    texts = [text for text, _ in seeds]
    return np.asarray(orthogonal_procrustes(encoders.multilingual.texts(texts), encoders.texts(texts))[0])
