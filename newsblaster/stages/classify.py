"""Classifies the articles, stories and photos that are queued."""

from typing import TYPE_CHECKING

from newsblaster.batching import in_batches
from newsblaster.stages.context import RunContext
from newsblaster.stages.fitting import fit_model_in_use
from newsblaster.stages.subcategories import predict_tasks
from newsblaster.stages.train import train_models
from newsblaster.store import classification_queue, effective_labels, labels, models, samples, stories
from newsblaster.store.window import MAX_STORY_AGE
from pipeline.classify.records import Task

if TYPE_CHECKING:
    from pipeline.classify.model import TaskModel

BATCH_SIZE = 1000
ACTIVITIES = {
    "article": "Classifying articles",
    "story": "Classifying stories",
    "photo": "Classifying photos",
}


def classify_articles(context: RunContext) -> None:
    """Trains and applies the genre model ahead of the others, since summaries depend on genres."""
    train_models(context, ["article"])
    classify_queued(context, "article")


def classify_items(context: RunContext) -> None:
    classify_queued(context, "story")
    classify_queued(context, "photo")


def classify_queued(context: RunContext, subject: str) -> None:
    archive, tasks = context.archive, context.config.tasks
    if not (pending := classification_queue.get_pending(archive, subject)):
        return
    from pipeline.classify.default.embeddings import lacks_encoder  # loads NumPy

    fitted = [_get_model(context, task) for task in tasks.values() if task.subject == subject]
    today = context.config.edition_date(context.now)
    for batch in in_batches(pending, BATCH_SIZE, ACTIVITIES[subject], context.progress):
        groups = samples.get_samples(archive, subject, batch)
        predictions = predict_tasks(fitted, groups, labels.get_accepted(archive, tasks, groups))
        # An item that the missing multilingual model would read stays queued, with a guess for now.
        postponed = {
            item for item, group in groups.items() if any(lacks_encoder(s, context.encoders) for s in group)
        }
        if context.is_early and subject == "photo":  # and so does a photo, for the image model
            postponed.update(batch)
        with archive.transaction():
            # The crawl may have changed or deleted an item meanwhile.
            current = samples.get_samples(archive, subject, batch)
            postponed.update(item for item in current if current[item] != groups.get(item))
            for task, found in predictions.items():
                kept = {item: one for item, one in found.items() if item in current}
                effective_labels.save_predictions(archive, tasks[task], kept)
            outdated = effective_labels.reclassify(archive, tasks, [i for i in groups if i in current])
            stories.mark_current_for_summary(archive, outdated, today, context.now - MAX_STORY_AGE)
            classification_queue.remove(archive, set(batch) - postponed)


def _get_model(context: RunContext, task: Task) -> "TaskModel":
    stored = models.get_in_use(context.archive, task.id)
    return context.reuse((task, stored and stored.id), lambda: fit_model_in_use(context, task))
