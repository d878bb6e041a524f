"""Decides which encoder reads a text, and relates the two encoders' vectors."""

from functools import lru_cache

import numpy as np
import stopwordsiso
from scipy.linalg import orthogonal_procrustes

from pipeline.classify.default import seed_data
from pipeline.classify.taxonomy import EVENT, SECTION
from pipeline.encoders import Encoders, Matrix
from pipeline.text.languages import detect_language
from pipeline.text.tokens import ENGLISH, ENGLISH_STOP_WORDS, tokenize

# The languages on the default multilingual model's card, and the detector's other codes for them.
COVERED_LANGUAGES = frozenset(
    """ar bg bs ca cs da de el en es et fa fi fr gl gu he hi hr hu hy id it ja ka ko ku lt lv mk mn mr ms my
    nb nl nn no pl pt ro ru sk sl sq sr sv th tr uk ur vi zh ary arz wuu yue""".split()  # noqa: SIM905
)
MAX_HEADLINE_WORDS = 15
MIN_TRANSLATIONS_MATCHED = 0.9


@lru_cache(maxsize=20_000)  # each task and each fold asks again
def choose_language(text: str, declared: str) -> str:
    """Returns a text's language. Names mislead the detector, so a short ASCII text needs a stop word too."""
    words = tokenize(text)
    if not any(map(str.isalpha, text)):
        return ENGLISH
    language = detect_language(text, "", declared)
    if len(words) > MAX_HEADLINE_WORDS or not "".join(words).isascii() or declared[:2].lower() == language:
        return language
    stop_words = stopwordsiso.stopwords(language) - ENGLISH_STOP_WORDS
    return language if any(len(word) > 1 and word in stop_words for word in words) else ENGLISH


def is_covered(language: str, encoders: Encoders) -> bool:
    if language == ENGLISH:
        return True
    return language in COVERED_LANGUAGES and (
        encoders.multilingual is not encoders or _matches_translations(encoders.shipped)
    )


def align_with_english(vectors: Matrix, encoders: Encoders) -> Matrix:
    """Rotates multilingual vectors toward the English encoder's, which keeps their mutual similarities."""
    return vectors if encoders.multilingual is encoders else vectors @ _fit_rotation(encoders.shipped)


@lru_cache(maxsize=1)
def _fit_rotation(encoders: Encoders) -> Matrix:
    seeds = seed_data.load_texts(SECTION.id, "articles") + seed_data.load_texts(EVENT.id, "captions")
    texts = [text for text, _ in seeds]
    return np.asarray(orthogonal_procrustes(encoders.multilingual.texts(texts), encoders.texts(texts))[0])


@lru_cache(maxsize=1)
def _matches_translations(encoders: Encoders) -> bool:
    """Tests whether a model that the config names is multilingual, which its files need not say."""
    translations = seed_data.load_translations()
    originals = encoders.texts(translations.pop(ENGLISH))
    nearest = np.array([(encoders.texts(texts) @ originals.T).argmax(1) for texts in translations.values()])
    return bool(np.mean(nearest == np.arange(len(originals))) >= MIN_TRANSLATIONS_MATCHED)
