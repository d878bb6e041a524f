"""Rows as items to categorize, and as examples to learn from."""

from collections.abc import Sequence
from pathlib import Path

from newsblaster.config import Config
from newsblaster.config.tasks import require_method, require_task, resolve_tasks
from newsblaster.errors import InputError
from newsblaster.formats.rows import Row, read_rows
from newsblaster.identifiers import to_id
from pipeline.classify.model import TaskModel
from pipeline.classify.records import Category, LabelledSample, MethodSpec, Sample, Task
from pipeline.classify.training import train
from pipeline.encoders import Encoders

ITEM_FIELDS = "title", "text", "caption", "image"


def read_sample(row: Row) -> Sample:
    title, text, caption = map(row.words, ("title", "text", "caption"))
    return Sample(title, text, caption, row.path("image"), row.text("url"))


def read_labelled_samples(file: Path, like: Sequence[LabelledSample] = ()) -> list[LabelledSample]:
    """Labels that differ only in letter case or spacing are one. Rows with no label are left out."""
    spellings = {example.label.casefold(): example.label for example in like}
    examples = [
        LabelledSample(read_sample(row), spellings.setdefault(label.casefold(), label), row.text("story"))
        for row in read_rows(file, "label", ITEM_FIELDS)
        if (label := " ".join(row.words("label").split()))
    ]
    if len(spellings) < 2 or not examples:
        raise InputError(f"{file} needs rows with at least two different labels.")
    if not any(getattr(example.sample, name) for example in examples for name in ITEM_FIELDS):
        raise InputError(f"{file} has labels, but no title, text, caption or image beside them.")
    return examples


def task_of(name: str, examples: Sequence[LabelledSample]) -> Task:
    key, labels = to_id(name), sorted({example.label for example in examples})
    categories = tuple(Category(label, label) for label in labels)
    return Task(key, name, "story" if key == "section" else "photo", categories)


def recipe_of(method: str | None, options: Sequence[str] | None) -> MethodSpec:
    pairs = [option.partition("=") for option in options or ()]
    if wrong := next((name for name, sign, _ in pairs if not sign), None):
        raise InputError(f'--option takes NAME=VALUE, not "{wrong}".')
    try:
        return MethodSpec(
            require_method(method or MethodSpec().method), {to_id(name): value for name, _, value in pairs}
        )
    except ValueError as error:
        raise InputError(str(error)) from None


def model_for(
    name: str, training_file: Path | None, recipe: MethodSpec, config: Config | None, encoders: Encoders
) -> TaskModel:
    if training_file:
        examples = read_labelled_samples(training_file)
        return train(task_of(name, examples), encoders, examples, spec=recipe, use_prior=False)
    if recipe.method != MethodSpec().method:
        raise InputError(
            f"The method {recipe.method} learns from labels alone. Give it some with --train FILE."
        )
    return train(require_task(config.tasks if config else resolve_tasks({}), name), encoders, spec=recipe)
