"""Indexes the words of new and changed articles, so that no search has to wait for that."""

from newsblaster.stages.context import RunContext
from newsblaster.store import text_index


def index_words(context: RunContext) -> None:
    text_index.update(context.archive, context.progress)
