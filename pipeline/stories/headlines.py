"""A story's title."""

import re
from collections import Counter
from collections.abc import Sequence
from math import sqrt

from pipeline.stories.languages import language_of
from pipeline.stories.records import Document
from pipeline.stories.syndication import first_versions
from pipeline.stories.words import ENGLISH_FUNCTION_WORDS, terms, words

LEAD_CHARACTERS = 300
LONGEST_OUTLET_NAME = 5  # words
MOST_SUFFIXES = 3  # such as section, outlet and motto
_SUFFIX = re.compile(r"(?P<headline>.+)(?P<separator> [-–—·•»/] | :: |[|｜])(?P<suffix>.+)")


def headline(documents: Sequence[Document]) -> str:
    """The most central headline, without its outlet's name. Empty if no document has one."""
    return " ".join(bare_headline(documents[most_central(documents)]).split()) if documents else ""


def most_central(documents: Sequence[Document]) -> int:
    """The index of the document whose headline best says what the reports' headlines and leads say."""
    if len(documents) == 1:
        return 0
    titles = [bare_headline(document) for document in documents]
    languages = [language_of(document) for document in documents]
    said = [set(terms(title, language)) for title, language in zip(titles, languages, strict=True)]
    mentions: Counter[str] = Counter()
    for index in set(first_versions(documents)):
        mentions.update(said[index])
        mentions.update(set(terms(documents[index].text[:LEAD_CHARACTERS], languages[index])))

    def merit(index: int) -> tuple[bool, bool, float]:
        echoes = sum(mentions[term] - 1 for term in said[index])
        return bool(titles[index]), not titles[index].endswith("?"), echoes / sqrt(len(said[index]) + 4)

    return max(range(len(documents)), key=merit)


def bare_headline(document: Document) -> str:
    title = document.title.strip()
    for _ in range(MOST_SUFFIXES):
        if (parts := _SUFFIX.fullmatch(title)) and _is_branding(parts, document):
            title = parts["headline"].rstrip()
    return title


def _is_branding(parts: re.Match[str], document: Document) -> bool:
    suffix = parts["suffix"].strip()
    letters, source = ("".join(words(name)).removeprefix("the") for name in (suffix, document.source))
    if len(suffix.split()) > LONGEST_OUTLET_NAME:
        return False
    if letters and source and (letters.startswith(source) or source.startswith(letters)):
        return True
    if len(suffix.split()) > len(parts["headline"].split()):
        return False
    if parts["separator"] in "|｜":
        return True
    # After a dash may also come a score or a speaker, but those have digits or come up in the text.
    is_name = all(word[0].isupper() or word in ENGLISH_FUNCTION_WORDS for word in suffix.split())
    return is_name and suffix[:1].isupper() and suffix.casefold() not in document.text.casefold()
