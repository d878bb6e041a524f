"""Gives new photos their keywords and named regions, in the one pass that also encodes them."""

from itertools import islice

from newsblaster.config.settings import KeywordSettings
from newsblaster.encoders import image_model_name
from newsblaster.stages.context import RunContext
from newsblaster.store import annotations, editions, keywords, photo_revisions
from pipeline.files import content_key

# Archives store a digest of this text. Any change to it would annotate every stored photo again.
SETTINGS_FORMAT = "({model!r}, KeywordSettings(method={method!r}, options={options!r}))"


def make_settings_key(model: str, settings: KeywordSettings) -> str:
    """Returns a digest of the settings that an annotation depends on."""
    text = SETTINGS_FORMAT.format(model=model, method=settings.method, options=dict(settings.options))
    return content_key(text.encode())[:12]


def annotate_next(context: RunContext, limit: int) -> int:
    """Annotates the photos that have waited longest, and returns their number.

    A classic method is fitted once in a run, so it waits for all of the crawl's captions.
    """
    config = context.config
    if config.keywords.is_classic or not (config.has_image_model and (pending := _get_pending(context))):
        return 0
    from newsblaster.stages import annotate_batches  # loads NumPy

    batch = dict(islice(pending.items(), limit))
    annotate_batches.annotate_pending(context, batch, keywords.get_corrections(context.archive))
    return len(batch)


def _get_pending(context: RunContext) -> dict[str, int]:
    """Returns the revision number of each photo to annotate, which after a change of settings is all."""
    archive, config = context.archive, context.config
    model = image_model_name(config)
    settings_key = make_settings_key(model, config.keywords)
    if annotations.get_state(archive).settings_key != settings_key:
        annotations.reset_state(archive, model, settings_key)
    return photo_revisions.get_between(
        archive, annotations.get_state(archive).last_revision, photo_revisions.get_last_number(archive)
    )


def annotate_photos(context: RunContext) -> None:
    archive = context.archive
    if not context.config.has_image_model:
        return
    pending = _get_pending(context)
    state, corrections = annotations.get_state(archive), keywords.get_corrections(archive)
    current = {(photo, word, visible) for (photo, word), visible in corrections.items()}
    corrected_words = {word for _, word, _ in current ^ state.corrections}
    if not (pending or corrected_words or editions.get_uncomposed(archive)):
        return
    from newsblaster.stages import annotate_batches, select_photos  # these load NumPy

    annotate_batches.annotate_pending(context, pending, corrections)
    if corrected_words:
        revised = annotate_batches.revise_keywords(context, corrected_words, corrections)
        with archive.transaction():
            for photo, confidences in revised.items():
                annotations.save_keywords(archive, photo, confidences)
            annotations.set_learned_corrections(archive, current)
    select_photos.select_photos(context)
