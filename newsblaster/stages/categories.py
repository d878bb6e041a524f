"""Files the stories and photos that the models have yet to see."""

from newsblaster.stages.batches import in_batches
from newsblaster.stages.training import model_in_use
from newsblaster.stages.work import Work
from newsblaster.store import filings, items, unsorted

ACTIVITIES = {"story": "Sorting stories", "photo": "Sorting photos"}


def categorize(work: Work) -> None:
    archive, tasks = work.archive, work.config.tasks
    for subject, activity in ACTIVITIES.items():
        if not (due := unsorted.of(archive, subject)):
            continue
        models = [model_in_use(work, task) for task in tasks.values() if task.subject == subject]
        for batch in in_batches(due, 1000, activity, work.progress):
            groups = items.describe(archive, subject, batch)
            predictions = [model.predict_groups(list(groups.values())) for model in models]
            with archive.transaction():
                for model, found in zip(models, predictions, strict=True):
                    filings.save_predictions(archive, model.task, dict(zip(groups, found, strict=True)))
                filings.refile(archive, tasks, groups)
                unsorted.remove(archive, batch)
