"""Rows as items to categorize, and as examples to learn from."""

from pathlib import Path

from newsblaster.config import Config
from newsblaster.config.tasks import resolve_tasks
from newsblaster.errors import InputError, choices
from newsblaster.files.rows import Row, read_rows
from newsblaster.names import as_id
from pipeline.categorize.model import Model, train
from pipeline.categorize.records import Category, Example, Item, Task
from pipeline.encoders import Encoders

ITEM_FIELDS = "title", "text", "caption", "image"


def item_in(row: Row) -> Item:
    return Item(row.text("title"), row.text("text"), row.text("caption"), row.path("image"), row.text("url"))


def examples_in(file: Path) -> list[Example]:
    """Labels that differ only in letter case are one. Rows with no label are left out."""
    spellings: dict[str, str] = {}
    examples = [
        Example(item_in(row), spellings.setdefault(label.casefold(), label), row.text("story"))
        for row in read_rows(file, "label", ITEM_FIELDS)
        if (label := row.text("label"))
    ]
    if len(spellings) < 2:
        raise InputError(f"{file} has {len(spellings) or 'no'} label; it takes at least two to learn from.")
    return examples


def task_of(name: str, examples: list[Example]) -> Task:
    labels = sorted({example.label for example in examples})
    categories = tuple(Category(label, label) for label in labels)
    return Task(name, name, "story" if name == "section" else "photo", categories)


def model_for(
    name: str, training_file: Path | None, method: str | None, config: Config | None, encoders: Encoders
) -> Model:
    if training_file:
        examples = examples_in(training_file)
        return train(task_of(as_id(name), examples), encoders, examples, method=method, shipped=False)
    tasks = config.tasks if config else resolve_tasks({})
    if as_id(name) not in tasks:
        raise InputError(f'"{name}" is not a task. {choices(name, tasks)} Any other needs --train.')
    return train(tasks[as_id(name)], encoders, method=method)
