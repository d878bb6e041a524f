"""What an outlet puts on article after article says nothing about any of them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from pipeline.stories.records import Document

HABIT = 4  # different headlines; fewer may be one report and its updates
SHORTEST_NOTICE = 60  # characters


def without_boilerplate(documents: Sequence[Document]) -> list[Document]:
    """Without each outlet's standing paragraphs, such as a paywall notice, and its placeholder photos."""
    notices = _habits(documents, lambda document: document.text.split("\n"))
    placeholders = _habits(documents, lambda document: document.photos)
    return [
        replace(
            document,
            text="\n".join(
                line
                for line in document.text.split("\n")
                if len(line) < SHORTEST_NOTICE or hash((document.source, line)) not in notices
            ),
            photos=frozenset(p for p in document.photos if hash((document.source, p)) not in placeholders),
        )
        for document in documents
    ]


def _habits(documents: Sequence[Document], parts: Callable[[Document], Iterable[str]]) -> set[int]:
    uses: defaultdict[int, int] = defaultdict(int)
    for (source, _), document in {(d.source, d.title): d for d in documents if d.source}.items():
        for part in set(parts(document)):
            uses[hash((source, part))] += 1
    return {key for key, count in uses.items() if count >= HABIT}
