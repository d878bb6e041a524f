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
OVERRULING_ODDS = 30


def language_of(document: Document) -> str:
    """An ISO 639 code. Where the text is too short to tell, the declared language, or else English."""
    sample = opening(document.title, document.text)
    found = words(sample)
    if sum(word in TELLTALES for word in found) * 25 > len(found):  # spares most nights the model's loading
        return ENGLISH
    odds: dict[str, float] = dict(_identifier().rank(sample))
    likeliest = max(odds, key=odds.__getitem__)
    presumed = next(iter(words(document.language.replace("_", "-"))), ENGLISH)
    return likeliest if odds[likeliest] > OVERRULING_ODDS * odds.get(presumed, 0) else presumed


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
