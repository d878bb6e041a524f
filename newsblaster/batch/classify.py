"""Reads rows as samples to classify or to train on, and builds the model for them."""

from collections.abc import Sequence
from pathlib import Path

from newsblaster.batch.languages import read_language
from newsblaster.config import Config
from newsblaster.config.tasks import require_method, require_task, resolve_tasks
from newsblaster.errors import InputError
from newsblaster.formats.rows import Row, read_rows
from newsblaster.identifiers import to_id
from pipeline.classify.model import TaskModel
from pipeline.classify.records import Category, LabelledSample, MethodSpec, Sample, Task
from pipeline.classify.taxonomy import DEFAULT_TASKS
from pipeline.classify.training import train
from pipeline.encoders import Encoders

SAMPLE_FIELDS = "title", "text", "caption", "image"


def read_sample(row: Row) -> Sample:
    title, text, caption = map(row.words, ("title", "text", "caption"))
    return Sample(title, text, caption, row.path("image"), row.text("url"), language=read_language(row))


def has_words(sample: Sample) -> bool:
    return bool(sample.title or sample.text or sample.caption)


def read_labelled_samples(file: Path, like: Sequence[LabelledSample] = ()) -> list[LabelledSample]:
    """Reads the rows that have a label. Labels that differ only in letter case or spacing are one."""
    spellings = {item.label.casefold(): item.label for item in like}
    labelled = [
        LabelledSample(read_sample(row), spellings.setdefault(label.casefold(), label), row.text("story"))
        for row in read_rows(file, "label", SAMPLE_FIELDS)
        if (label := " ".join(row.words("label").split()))
    ]
    if len(spellings) < 2 or not labelled:
        raise InputError(f"{file} needs rows with at least two different labels.")
    if not any(has_words(item.sample) or item.sample.image for item in labelled):
        raise InputError(f"{file} has labels, but no title, text, caption or image beside them.")
    return labelled


def task_from_labels(name: str, labelled: Sequence[LabelledSample]) -> Task:
    key, labels = to_id(name), sorted({item.label for item in labelled})
    categories = tuple(Category(label, label) for label in labels)
    subjects = {task.id: task.subject for task in DEFAULT_TASKS}
    return Task(key, name, subjects.get(key, "photo"), categories)


def parse_method_spec(method: str | None, options: Sequence[str] | None) -> MethodSpec:
    pairs = [option.partition("=") for option in options or ()]
    if wrong := next((name for name, sign, _ in pairs if not sign), None):
        raise InputError(f'--option takes NAME=VALUE, not "{wrong}".')
    try:
        return MethodSpec(
            require_method(method or MethodSpec().method), {to_id(name): value for name, _, value in pairs}
        )
    except ValueError as error:
        raise InputError(str(error)) from None


def build_model(
    name: str, training_file: Path | None, spec: MethodSpec, config: Config | None, encoders: Encoders
) -> TaskModel:
    if training_file:
        labelled = read_labelled_samples(training_file)
        return train(task_from_labels(name, labelled), encoders, labelled, spec=spec, use_prior=False)
    if spec.method != MethodSpec().method:
        raise InputError(
            f"The method {spec.method} learns from labels alone. Give it some with --train FILE."
        )
    tasks = config.tasks if config else resolve_tasks({})
    return train(require_task(tasks, name), encoders, spec=spec)
