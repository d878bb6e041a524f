"""Moves everything that refers to a renamed category to its new id, and follows a change of country."""

from newsblaster.config import Config
from newsblaster.store import editions, effective_labels, home_labels, labels, models, rules
from newsblaster.store.archive import Archive


def apply_renames(archive: Archive, config: Config) -> None:
    for task in config.tasks.values():
        for old_id, new_id in config.settings_of(task.id).renamed.items():
            if old_id not in task.labels:  # an id that is in use again keeps its labels
                with archive.transaction():
                    for table in labels, rules, models, effective_labels, editions:
                        table.rename_category(archive, task.id, old_id, new_id)
    home_labels.follow_country(archive, config.tasks["section"], config.world_section)
