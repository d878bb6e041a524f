"""What an outlet puts on article after article says nothing about any of them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from pipeline.stories.records import Document

HABIT = 4  # different headlines; fewer may be one report and its updates
SHORTEST_NOTICE = 60  # characters; a shorter line does little harm


def without_boilerplate(documents: Sequence[Document]) -> list[Document]:
    """Without each outlet's standing paragraphs, such as a paywall notice, and its placeholder photos."""
    cleaned = list(documents)
    outlets = defaultdict(list)
    for index, document in enumerate(documents):
        if document.source:
            outlets[document.source].append(index)
    for indexes in outlets.values():
        distinct = {documents[index].title: documents[index] for index in indexes}.values()
        notices = _habits(_paragraphs(document) for document in distinct)
        placeholders = _habits(document.photos for document in distinct)
        for index in indexes:
            text = documents[index].text
            for notice in sorted(notices & _paragraphs(documents[index])):
                text = text.replace(notice, "")
            cleaned[index] = replace(
                documents[index], text=text, photos=documents[index].photos - placeholders
            )
    return cleaned


def _paragraphs(document: Document) -> frozenset[str]:
    return frozenset(line for line in document.text.split("\n") if len(line) >= SHORTEST_NOTICE)


def _habits(articles: Iterable[frozenset[str]]) -> set[str]:
    uses = Counter(part for parts in articles for part in parts)
    return {part for part, count in uses.items() if count >= HABIT}
