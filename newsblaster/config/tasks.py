"""Lays the config's tasks and categories over the default ones."""

from collections.abc import Mapping
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from newsblaster.config.table import Table, keys_as_ids
from newsblaster.errors import MAX_QUOTED_LENGTH, InputError, list_allowed
from newsblaster.identifiers import to_id
from pipeline.classify.records import METHOD_NAMES, Category, MethodSpec, Task
from pipeline.classify.taxonomy import DEFAULT_TASKS, SECTION

GENRE_IS_TAKEN = (
    "`genre` is now the built-in task for articles. Give your own photo task another id, such as "
    '[tasks.photo_genre], and add `formerly = "genre"` to it, so that it keeps its labels and rules.'
)


class CategorySettings(Table):
    name: str = ""
    description: str = ""
    formerly: str = ""


def _expand_categories(categories: Any) -> Any:
    """A category is a description, a table, or `false` for none. A capitalized key is also its name."""
    if not isinstance(categories, dict):
        return categories
    expanded: dict[str, Any] = {}
    for key, typed in keys_as_ids(categories).items():
        value = (
            {"description": categories[typed]} if isinstance(categories[typed], str) else categories[typed]
        )
        if value is not False and not isinstance(value, dict):
            raise ValueError(f"{typed} must be a description in quotes, a table, or false.")
        expanded[key] = None if value is False else ({} if typed == key else {"name": typed}) | value
    return expanded


def _by_id(tasks: Any) -> Any:
    return (
        {key: tasks[typed] for key, typed in keys_as_ids(tasks).items()} if isinstance(tasks, dict) else tasks
    )


def require_method(name: str) -> str:
    if (method := to_id(name).replace("_", "-")) not in METHOD_NAMES:
        raise ValueError(f'"{name}" is not a method. {list_allowed(name, METHOD_NAMES)}')
    return method


class TaskSettings(Table):
    name: str = ""
    under: str = ""
    formerly: str = ""
    method: Annotated[str, AfterValidator(require_method)] | None = None
    options: dict[str, bool | int | float | str] = Field({})
    categories: Annotated[dict[str, CategorySettings | None], BeforeValidator(_expand_categories)] = Field({})

    @property
    def method_spec(self) -> MethodSpec | None:
        """The configured method and options, or None if cross-validation is to choose."""
        return (
            MethodSpec(self.method or MethodSpec().method, self.options)
            if self.method or self.options
            else None
        )

    @property
    def renamed(self) -> dict[str, str]:
        """Maps each renamed category's former id to its present one."""
        return {to_id(new.formerly): key for key, new in self.categories.items() if new and new.formerly}

    @property
    def removed(self) -> set[str]:
        return {key for key, category in self.categories.items() if category is None}

    def describes(self, key: str) -> bool:
        return bool((category := self.categories.get(key)) and category.description)


TaskTables = Annotated[dict[str, TaskSettings], BeforeValidator(_by_id)]


def find_label(task: Task, words: str) -> str | None:
    """The category that an id or a shown name stands for, however it is spelled."""
    spellings = {to_id(category.name): category.id for category in task.categories}
    return (spellings | {label: label for label in task.labels}).get(to_id(words))


def require_label(task: Task, words: str) -> str:
    if (label := find_label(task, words)) is None:
        raise InputError(
            f'"{words[:MAX_QUOTED_LENGTH]}" is not a label of {task.id}. {list_allowed(words, task.labels)}'
        )
    return label


def require_task(tasks: Mapping[str, Task], words: str) -> Task:
    """Returns the task with this id or display name."""
    if (
        task := ({to_id(task.name): task for task in tasks.values()} | dict(tasks)).get(to_id(words))
    ) is None:
        raise InputError(f'"{words[:MAX_QUOTED_LENGTH]}" is not a task. {list_allowed(words, tasks)}')
    return task


def resolve_tasks(settings: dict[str, TaskSettings], section: Task = SECTION) -> dict[str, Task]:
    tasks = {task.id: task for task in DEFAULT_TASKS} | {section.id: section}
    for key, changes in settings.items():
        tasks[key] = _apply_settings(tasks.get(key, Task(key, _name(key), "photo", ())), changes)

    parents = {key: task.parent[:1] if task.parent else () for key, task in tasks.items()}
    try:
        TopologicalSorter(parents).prepare()
    except CycleError as error:
        raise ValueError(f"tasks: {' is under '.join(error.args[1])}, which is a circle.") from None

    resolved: dict[str, Task] = {}
    for key in sorted(tasks, key=lambda key: _depth(tasks, key)):
        if task := _attach_to_parent(tasks[key], resolved, settings):
            resolved[key] = task
    return resolved


def _name(key: str) -> str:
    return key.replace("_", " ").capitalize()


def _depth(tasks: dict[str, Task], key: str) -> int:
    parent = tasks[key].parent if key in tasks else None
    return 1 + _depth(tasks, parent[0]) if parent else 0


def _apply_settings(task: Task, settings: TaskSettings) -> Task:
    categories = {settings.renamed.get(old.id, old.id): old for old in task.categories}
    for key, new in settings.categories.items():
        if new is None:
            if categories.pop(key, None) is None:
                raise ValueError(
                    f'tasks.{task.id}.categories: there is no "{key}" to remove. '
                    + list_allowed(key, categories)
                )
            continue
        old = categories.get(key, Category(key, _name(key)))
        name = new.name or (old.name if old.id == key else _name(key))
        categories[key] = Category(key, name, new.description or old.description)
    if len(categories) < 2:
        raise ValueError(f"tasks.{task.id}.categories: a task needs at least two categories.")

    parent = task.parent
    if settings.under:
        above, _, category = settings.under.partition(".")
        if "genre" in (task.id, to_id(above)):
            raise ValueError(f"tasks.{task.id}.under: {GENRE_IS_TAKEN}")
        if not category or task.subject == "story":
            raise ValueError(
                f'tasks.{task.id}.under: a photo task may be under a category, such as "event.crime".'
            )
        parent = to_id(above), to_id(category)
    return replace(
        task, name=settings.name or task.name, categories=tuple(categories.values()), parent=parent
    )


def _attach_to_parent(task: Task, above: dict[str, Task], settings: dict[str, TaskSettings]) -> Task | None:
    """A task follows its parent category through a renaming, and goes when that is removed."""
    if task.parent is None:
        return task
    parent, category = task.parent
    if parent not in above:
        raise ValueError(f'tasks.{task.id}.under: "{parent}" is not a task. {list_allowed(parent, above)}')
    changes = settings.get(parent, TaskSettings())
    if category in changes.removed:
        return None
    category = changes.renamed.get(category, category)
    if category not in (labels := above[parent].labels):
        raise ValueError(
            f'tasks.{task.id}.under: "{category}" is not in {parent}. {list_allowed(category, labels)}'
        )
    return replace(task, parent=(parent, category))
