"""Carries all that names a category over to its new id."""

from newsblaster.config import Config
from newsblaster.store import effective_labels, labels, models, rules
from newsblaster.store.archive import Archive


def apply_renames(archive: Archive, config: Config) -> None:
    for task in config.tasks.values():
        for former, present in config.settings_of(task.id).renamed.items():
            if former not in task.labels:  # or the id has been given out again, and keeps its labels
                with archive.transaction():
                    for table in labels, rules, models, effective_labels:
                        table.rename_category(archive, task.id, former, present)
