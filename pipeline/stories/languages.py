"""The language of an article. Pages often declare none, or the wrong one, so the text decides."""

from functools import cache
from typing import Any

from pipeline.stories.records import Document
from pipeline.stories.words import ENGLISH, words
from pipeline.text import opening

# Common in English and in no other language, unlike "a", "in", "was" or "die".
TELLTALES = frozenset(
    {"the", "and", "that", "with", "from", "this", "said", "have", "which", "after", "been"}
)
CONFIDENCE = 0.5


def language_of(document: Document) -> str:
    """An ISO 639 code. Where the text is too short to tell, the declared language, or else English."""
    sample = opening(document.title, document.text)
    found = words(sample)
    if sum(word in TELLTALES for word in found) * 25 > len(found):  # spares most nights the model's loading
        return ENGLISH
    language, confidence = _identifier().classify(sample)
    if confidence >= CONFIDENCE:
        return str(language)
    return next(iter(words(document.language.replace("_", "-"))), ENGLISH)


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
