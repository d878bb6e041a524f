"""Adds a category to a task in a config, beside those that the task has."""

from newsblaster.config import toml_edits
from newsblaster.config.editing import ConfigDraft, to_one_line
from newsblaster.config.tasks import find_label, require_task
from newsblaster.errors import InputError
from newsblaster.identifiers import to_id
from pipeline.classify.records import Category

MAX_NAME_LENGTH = 40
MAX_DESCRIPTION_LENGTH = 400


def make_category(name: str, description: str) -> Category:
    name = to_one_line(name, "name", MAX_NAME_LENGTH)
    if not to_id(name):
        raise InputError("The name needs a letter or a digit.")
    return Category(to_id(name), name, to_one_line(description, "description", MAX_DESCRIPTION_LENGTH))


def add_category(draft: ConfigDraft, task_id: str, category: Category) -> None:
    """Does nothing if the task has this very category, and refuses to replace another."""
    task = require_task(draft.config.tasks, task_id)
    if category in task.categories:
        return
    if find_label(task, category.name):
        raise InputError(f'{task.name} has a category "{category.name}" already. Choose another name.')
    settings = draft.config.settings_of(task.id)
    if category.id in {*settings.removed, *settings.renamed}:
        raise InputError(
            f'The config removes or renames a category "{category.id}" of {task.name}. Choose another name.'
        )
    values = {"name": category.name, "description": category.description}
    parents = "tasks", task.id, "categories"
    draft.replace_text(toml_edits.add_inline_table(draft.text, parents, category.id, values))
