"""Tells a plain report from a slanted, teasing or personal one by its words and punctuation."""

import re
from functools import lru_cache

from pipeline.stories.records import StoryArticle
from pipeline.text.phrases import load_phrases
from pipeline.text.quotations import remove_quotations
from pipeline.text.sentences import MAX_CHARACTERS, extract_sentences

MAJOR_FAULT, MINOR_FAULT = 0.4, 0.75  # what each fault leaves of a headline's score
MAX_HEADLINE_WORDS = 18
MIN_PERSONAL_SENTENCES = 4  # in an opinion piece; a report's few are pitches and unmarked quotations

_LABEL_SEPARATOR = re.compile(r"[:|\[\]()]| [-–—] |(?<=[A-Z]{4})\. ")
_EXCITED_OR_CUT_OFF = re.compile(r"[?!¿¡？！…]|\.\.\.")
_SECOND_PART = re.compile(r"[:;|]| [-–—]+ |\w{4}\. \w")


def rate_plainness(headline: str, article: StoryArticle, language: str) -> float:
    """Returns 1 for a headline that simply states the news, and less for each fault."""
    phrases = load_phrases(language)
    unquoted = remove_quotations(headline)
    major = (
        _EXCITED_OR_CUT_OFF.search(headline),
        phrases.personal.search(headline),
        phrases.teaser.search(headline),
        phrases.slant.search(unquoted),
        _is_shouting(headline, article.text),
    )
    minor = (unquoted != headline, _SECOND_PART.search(headline), len(headline.split()) > MAX_HEADLINE_WORDS)
    return MAJOR_FAULT ** sum(map(bool, major)) * MINOR_FAULT ** sum(map(bool, minor))


@lru_cache(maxsize=256)  # a story's headline and its summary both ask
def reads_as_opinion(article: StoryArticle, language: str) -> bool:
    """Detects a label such as "Opinion:" in the title, or a text that keeps saying "I", "we" or "you"."""
    phrases = load_phrases(language)
    if any(phrases.opinion.fullmatch(part.strip()) for part in _LABEL_SEPARATOR.split(article.title)):
        return True
    sentences = extract_sentences(remove_quotations(article.text[:MAX_CHARACTERS]), language)
    return sum(bool(phrases.personal.search(text)) for text in sentences) >= MIN_PERSONAL_SENTENCES


def _is_shouting(headline: str, text: str) -> bool:
    # An acronym is short, or stands in capitals in the text too.
    words = [word for word in re.findall(r"[^\W\d]{4,}", headline) if word.isupper() and word not in text]
    return any(len(word) > 5 or word.lower() in text for word in words)
