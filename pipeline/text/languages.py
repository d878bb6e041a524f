"""Detects an article's language. Pages often declare none, or the wrong one, so the text decides."""

from functools import cache
from typing import Any

from pipeline.text import opening
from pipeline.text.tokens import ENGLISH, ENGLISH_STOP_WORDS, get_stop_words, tokenize

# These words are common in English and in no other language, unlike "a", "in", "was" or "die".
ENGLISH_MARKERS = frozenset(
    {"the", "and", "that", "with", "from", "this", "said", "have", "which", "after", "been"}
)
MIN_ODDS_TO_OVERRIDE = 30  # of the detected language against the declared one
MIN_FOREIGN_WORDS = 3


def detect_language(title: str, text: str, declared: str) -> str:
    """Returns an ISO 639 code. If the text is too short to tell, it is the declared language, or English."""
    sample = opening(title, text)
    words = tokenize(sample)
    if sum(word in ENGLISH_MARKERS for word in words) * 25 > len(words):  # so most runs never load the model
        return ENGLISH
    probabilities = language_probabilities(sample)
    detected = max(probabilities, key=probabilities.__getitem__)
    default = next(iter(tokenize(declared.replace("_", "-"))), ENGLISH)
    is_clear = probabilities[detected] > MIN_ODDS_TO_OVERRIDE * probabilities.get(default, 0)
    return detected if is_clear else default


def is_surely_foreign(title: str, text: str, language: str) -> bool:
    """Confirms a detected language other than English, by its stop words or its script.

    The detector alone takes a headline that is full of names, such as "Nokia Lumia launch", for Finnish.
    """
    if language == ENGLISH:
        return False
    stop_words = get_stop_words(language)
    words = set(tokenize(opening(title, text))) - ENGLISH_STOP_WORDS
    foreign = [word for word in words if word.isalpha() and (word in stop_words or not word.isascii())]
    return len(foreign) >= MIN_FOREIGN_WORDS


def language_probabilities(text: str) -> dict[str, float]:
    """Returns the detector's probability for each ISO 639 code."""
    return dict(_load_identifier().rank(text))


@cache
def _load_identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
