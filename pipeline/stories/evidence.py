"""What an article is compared by: its terms, its embedding, its photos and its time."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import hypot, log, sqrt
from sys import intern

from pipeline.encoders import Encoders
from pipeline.stories.groups import Group
from pipeline.stories.headlines import bare_headline
from pipeline.stories.languages import language_of
from pipeline.stories.records import Document
from pipeline.stories.words import ENGLISH, terms
from pipeline.text import opening

MEANING = 0.4
PHOTO = 0.1
LEAD, READ = 500, 2500
TERMS = 80
UNSEEN = 200
IDF = 1.5
TF = 0.75
TITLE = 3


def describe(documents: Sequence[Document], encoders: Encoders) -> list[Group]:
    languages = [language_of(document) for document in documents]
    counts = [_term_counts(*pair) for pair in zip(documents, languages, strict=True)]
    sizes = Counter(languages)
    users: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for language, found in zip(languages, counts, strict=True):
        users[language].update(found.keys())
    rarity = {l: {t: log((sizes[l] + UNSEEN) / n) ** IDF for t, n in u.items()} for l, u in users.items()}
    vectors = encoders.texts([opening(document.title, document.text) for document in documents])
    groups = []
    for index, (document, language) in enumerate(zip(documents, languages, strict=True)):
        share = MEANING if language == ENGLISH else 0
        weights = Counter({t: n**TF * rarity[language][t] for t, n in counts[index].items()}).most_common(TERMS)
        norm = hypot(*(w for _, w in weights)) / sqrt(1 - share)
        marks = {t: w / norm for t, w in weights}
        marks |= {f"photo {p}": sqrt(PHOTO / len(document.photos)) for p in sorted(document.photos)}
        groups.append(Group([index], vectors[index] * sqrt(share), marks,
            [document.published.timestamp() / 86400] if document.published else [],
            [] if document.story is None else [document.story]))
    return groups


def _term_counts(document: Document, language: str) -> Counter[str]:
    found = terms(bare_headline(document), language) * TITLE
    found += terms(document.text[:LEAD], language) + terms(document.text[:READ], language)
    return Counter(map(intern, found))
