"""What articles are compared by: terms and names, embeddings, photos, outlet and time."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import timedelta
from math import hypot, log, sqrt
from sys import intern

from pipeline.encoders import Encoders
from pipeline.stories.boilerplate import without_boilerplate
from pipeline.stories.groups import Group
from pipeline.stories.headlines import LEAD_CHARACTERS, bare_headline
from pipeline.stories.languages import language_of
from pipeline.stories.meanings import is_multilingual, meanings
from pipeline.stories.records import Document
from pipeline.stories.words import ENGLISH, terms

MEANING = 0.4  # the embedding's share of likeness; terms have the rest
PHOTO = 0.1  # what a shared photo adds: it tips a close call, but outlets also reuse file photos
READ_CHARACTERS = 2500
HEADLINE_WEIGHT = 4
TERMS = 80  # the heaviest are kept
UNSEEN = 200  # articles imagined beside the real ones, or in a small batch shared terms would seem common
HALF_SPARSE_AT = 12  # terms
DAY = timedelta(days=1).total_seconds()


def describe(documents: Sequence[Document], encoders: Encoders) -> Iterator[Group]:
    """A group of one for each document."""
    documents = without_boilerplate(documents)
    languages = [language_of(document) for document in documents]
    reads_all = set(languages) == {ENGLISH} or is_multilingual(encoders)
    vectors = meanings(documents, encoders)
    for index, weights in enumerate(_term_weights(documents, languages)):
        document = documents[index]
        share = MEANING if weights and (reads_all or languages[index] == ENGLISH) else 0
        scale = sqrt(1 - share) / (hypot(*weights.values()) or 1)
        marks = {term: weight * scale for term, weight in weights.items()}
        marks |= {f"photo {photo}": sqrt(PHOTO / len(document.photos)) for photo in sorted(document.photos)}
        yield Group(
            members=[index],
            meaning=vectors[index] * sqrt(share),
            marks=marks,
            sparseness=1 / (1 + (len(weights) / HALF_SPARSE_AT) ** 2),
            days=[document.published.timestamp() / DAY] if document.published else [],
            outlets={document.source} - {""},
            stories=[] if document.story is None else [document.story],
        )


def _term_weights(documents: Sequence[Document], languages: Sequence[str]) -> Iterator[dict[str, float]]:
    """TF-IDF. Rarity is judged within each language, or a rare language's commonest words would stand out."""
    found = [_weighted_terms(*pair) for pair in zip(documents, languages, strict=True)]
    totals = Counter(languages)
    users: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for language, stems in zip(languages, found, strict=True):
        users[language].update(set(stems))
    for language, stems in zip(languages, found, strict=True):
        total, using = totals[language] + UNSEEN, users[language]
        weights = {term: count**0.75 * log(total / using[term]) for term, count in Counter(stems).items()}
        yield {term: weights[term] for term in sorted(weights, key=weights.__getitem__, reverse=True)[:TERMS]}


def _weighted_terms(document: Document, language: str) -> list[str]:
    """The headline's terms count several times, and the lead's twice."""
    found = terms(bare_headline(document), language) * HEADLINE_WEIGHT
    found += terms(f"{document.text[:LEAD_CHARACTERS]} {document.text[:READ_CHARACTERS]}", language)
    return list(map(intern, found))
