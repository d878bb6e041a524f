"""Chooses a story's headline from those of its articles."""

import re
from collections import Counter
from collections.abc import Sequence
from math import sqrt

from pipeline.stories.records import StoryArticle
from pipeline.stories.syndication import find_originals
from pipeline.text.languages import detect_language
from pipeline.text.tokens import ENGLISH_STOP_WORDS, extract_terms, tokenize

LEAD_CHARACTERS = 300
MAX_OUTLET_NAME_WORDS = 5
MAX_SUFFIXES = 3  # such as section, outlet and motto
_SUFFIX = re.compile(r"(?P<headline>.+)(?P<separator> [-–—·•»/] | :: |[|｜])(?P<suffix>.+)")


def choose_headline(articles: Sequence[StoryArticle]) -> str:
    """Returns the most central headline, without its outlet's name, or "" if no article has one."""
    return " ".join(clean_headline(articles[find_most_central(articles)]).split()) if articles else ""


def find_most_central(articles: Sequence[StoryArticle]) -> int:
    """Returns the index of the article whose headline best matches all the headlines and leads."""
    if len(articles) == 1:
        return 0
    titles = [clean_headline(article) for article in articles]
    languages = [detect_language(article.title, article.text, article.language) for article in articles]
    title_terms = [set(extract_terms(*pair)) for pair in zip(titles, languages, strict=True)]
    mentions: Counter[str] = Counter()
    for index in set(find_originals(articles)):
        mentions.update(title_terms[index])
        mentions.update(set(extract_terms(articles[index].text[:LEAD_CHARACTERS], languages[index])))

    def score(index: int) -> tuple[bool, bool, float]:
        other_mentions = sum(mentions[term] - 1 for term in title_terms[index])
        centrality = other_mentions / sqrt(len(title_terms[index]) + 4)
        return bool(titles[index]), not titles[index].endswith("?"), centrality

    return max(range(len(articles)), key=score)


def clean_headline(article: StoryArticle) -> str:
    """Returns the article's title without suffixes such as " | Harbor Gazette"."""
    title = article.title.strip()
    for _ in range(MAX_SUFFIXES):
        if (parts := _SUFFIX.fullmatch(title)) and _is_branding(parts, article):
            title = parts["headline"].rstrip()
    return title


def _is_branding(parts: re.Match[str], article: StoryArticle) -> bool:
    suffix = parts["suffix"].strip()
    letters, outlet = ("".join(tokenize(name)).removeprefix("the") for name in (suffix, article.outlet))
    if len(suffix.split()) > MAX_OUTLET_NAME_WORDS:
        return False
    if letters and outlet and (letters.startswith(outlet) or outlet.startswith(letters)):
        return True
    if len(suffix.split()) > len(parts["headline"].split()):
        return False
    if parts["separator"] in "|｜":
        return True
    # A score or a speaker may also follow a dash, but those have digits or appear in the text.
    is_name = all(word[0].isupper() or word in ENGLISH_STOP_WORDS for word in suffix.split())
    return is_name and suffix[:1].isupper() and suffix.casefold() not in article.text.casefold()
