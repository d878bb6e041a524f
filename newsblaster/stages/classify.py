"""Classifies the stories and photos that are queued."""

from newsblaster.batching import in_batches
from newsblaster.stages.context import RunContext
from newsblaster.stages.train import fit_model_in_use
from newsblaster.store import classification_queue, effective_labels, samples

BATCH_SIZE = 1000
ACTIVITIES = {"story": "Classifying stories", "photo": "Classifying photos"}


def classify_items(context: RunContext) -> None:
    archive, tasks = context.archive, context.config.tasks
    for subject, activity in ACTIVITIES.items():
        if not (pending := classification_queue.get_pending(archive, subject)):
            continue
        models = [fit_model_in_use(context, task) for task in tasks.values() if task.subject == subject]
        for batch in in_batches(pending, BATCH_SIZE, activity, context.progress):
            groups = samples.get_samples(archive, subject, batch)
            predictions = [model.predict_groups(list(groups.values())) for model in models]
            with archive.transaction():
                for model, found in zip(models, predictions, strict=True):
                    effective_labels.save_predictions(
                        archive, model.task, dict(zip(groups, found, strict=True))
                    )
                effective_labels.reclassify(archive, tasks, groups)
                classification_queue.remove(archive, batch)
