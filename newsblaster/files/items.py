"""Rows as items to categorize, and as examples to learn from."""

from collections.abc import Sequence
from pathlib import Path

from newsblaster.config import Config
from newsblaster.config.tasks import find_task, known_method, resolve_tasks
from newsblaster.errors import InputError
from newsblaster.files.rows import Row, read_rows
from newsblaster.names import as_id
from pipeline.categorize.model import Model
from pipeline.categorize.records import Category, Example, Item, Recipe, Task
from pipeline.categorize.training import train
from pipeline.encoders import Encoders

ITEM_FIELDS = "title", "text", "caption", "image"


def item_in(row: Row) -> Item:
    title, text, caption = map(row.words, ("title", "text", "caption"))
    return Item(title, text, caption, row.path("image"), row.text("url"))


def examples_in(file: Path, like: Sequence[Example] = ()) -> list[Example]:
    """Labels that differ only in letter case or spacing are one. Rows with no label are left out."""
    spellings = {example.label.casefold(): example.label for example in like}
    examples = [
        Example(item_in(row), spellings.setdefault(label.casefold(), label), row.text("story"))
        for row in read_rows(file, "label", ITEM_FIELDS)
        if (label := " ".join(row.words("label").split()))
    ]
    if len(spellings) < 2 or not examples:
        raise InputError(f"{file} needs rows with at least two different labels.")
    if not any(getattr(example.item, name) for example in examples for name in ITEM_FIELDS):
        raise InputError(f"{file} has labels, but no title, text, caption or image beside them.")
    return examples


def task_of(name: str, examples: Sequence[Example]) -> Task:
    key, labels = as_id(name), sorted({example.label for example in examples})
    categories = tuple(Category(label, label) for label in labels)
    return Task(key, name, "story" if key == "section" else "photo", categories)


def recipe_of(method: str | None, options: Sequence[str] | None) -> Recipe:
    pairs = [option.partition("=") for option in options or ()]
    if wrong := next((name for name, sign, _ in pairs if not sign), None):
        raise InputError(f'--option takes NAME=VALUE, not "{wrong}".')
    try:
        return Recipe(
            known_method(method or Recipe().method), {as_id(name): value for name, _, value in pairs}
        )
    except ValueError as error:
        raise InputError(str(error)) from None


def model_for(
    name: str, training_file: Path | None, recipe: Recipe, config: Config | None, encoders: Encoders
) -> Model:
    if training_file:
        examples = examples_in(training_file)
        return train(task_of(name, examples), encoders, examples, recipe=recipe, shipped=False)
    if recipe.method != Recipe().method:
        raise InputError(
            f"The method {recipe.method} learns from labels alone. Give it some with --train FILE."
        )
    return train(find_task(config.tasks if config else resolve_tasks({}), name), encoders, recipe=recipe)
