"""Decides the language of a query or a caption, which is often too short for the detector alone."""

import unicodedata

import stopwordsiso

from pipeline.classify.default.multilingual import COVERED_LANGUAGES, MAX_HEADLINE_WORDS, choose_language
from pipeline.text.languages import language_probabilities
from pipeline.text.tokens import ENGLISH, ENGLISH_STOP_WORDS

MAX_CHARACTERS = 600
MIN_UNCOVERED_PROBABILITY = 0.9  # of all languages that are not covered, taken together
MIN_PROBABILITY, MIN_PROBABILITY_WITH_STOP_WORD = 0.5, 0.2  # of a short text's language


def guess_language(text: str) -> str:
    """Returns an ISO 639 code, which is English's when in doubt, as for a name.

    Close languages are often confused, so a covered language is preferred to one that is not.
    """
    text = unicodedata.normalize("NFC", text[:MAX_CHARACTERS])
    words = "".join(c if unicodedata.category(c)[0] in "LM" else " " for c in text).split()
    letters = "".join(words)
    is_latin = letters.isascii() or 2 * sum("LATIN" in unicodedata.name(c, "") for c in letters) > len(
        letters
    )
    is_short = is_latin and len(words) <= MAX_HEADLINE_WORDS
    if is_latin and not is_short and choose_language(text, "") == ENGLISH:
        return ENGLISH
    if is_short and not any(map(_is_foreign_word, words)):
        return ENGLISH

    probabilities = language_probabilities(text)
    ranked = sorted(probabilities, key=probabilities.__getitem__, reverse=True)
    if (
        sum(probabilities[code] for code in ranked if code not in COVERED_LANGUAGES)
        > MIN_UNCOVERED_PROBABILITY
    ):
        return ranked[0]
    language = next(code for code in ranked if code in COVERED_LANGUAGES and code != ENGLISH)
    stop_words = stopwordsiso.stopwords(language) - ENGLISH_STOP_WORDS
    has_stop_word = any(len(word) > 1 and word.lower() in stop_words for word in words)
    needed = MIN_PROBABILITY_WITH_STOP_WORD if has_stop_word else MIN_PROBABILITY
    return ENGLISH if is_short and probabilities[language] < needed else language


def _is_foreign_word(word: str) -> bool:
    """Tests whether a word is neither English nor capitalized like a name."""
    import simplemma  # slow to import

    return word.islower() and word not in ENGLISH_STOP_WORDS and not simplemma.is_known(word, ENGLISH)
