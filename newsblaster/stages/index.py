"""Indexes the words of new and changed articles, so that no search has to wait for that."""

from newsblaster.stages.context import RunContext
from newsblaster.store import names, text_index


def index_words(context: RunContext) -> None:
    names.copy_added_to_images(context.archive)  # for new uses of a corrected photo
    text_index.update(context.archive, context.progress)
