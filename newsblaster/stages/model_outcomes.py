"""Says what became of a model, in the same words for the terminal and the desk."""

from typing import NamedTuple

from newsblaster.store import items
from newsblaster.store.archive import Archive
from newsblaster.store.models import StoredModel
from pipeline.classify.records import PREVIOUS_MODEL_KEY, Task

PLURALS = {"story": "stories", "article": "articles", "photo": "photos"}
BIAS_REASONS = {
    "few": "are too few",
    "categories": "leave out common categories",
    "corrections": "are mostly corrections",
}
MAX_MOVES_SHOWN = 6
MAX_EXAMPLE_CHARACTERS = 80


class DescribedMove(NamedTuple):
    heading: str
    examples: list[items.ItemPreview]


def describe_outcome(model: StoredModel, task: Task) -> str:
    if (change := model.held_change) and (model.is_waiting or model.declined):
        state = "was declined: it would have moved" if model.declined else "is held back: it would move"
        return (
            f"Model {model.id} {state} {change.moved:,} of the latest {change.compared:,} "
            f"{PLURALS[task.subject]} that you have not labelled, which your labels do not bear out."
        )
    state = "is in use" if model.in_use else "is no longer in use" if model.adopted else "is not used"
    return f"Model {model.id} {state}. {_describe_test(model)}".strip()


def describe_moves(archive: Archive, model: StoredModel, task: Task) -> list[DescribedMove]:
    """Returns the largest moves of a model that waits for the editor."""
    moves = model.held_change.moves if model.is_waiting and model.held_change else []
    names = {label: label for move in moves for label in (move.source, move.target)}  # if since removed
    names |= {category.id: category.name for category in task.categories}
    return [
        DescribedMove(
            f"{move.count:,} from {names[move.source]} to {names[move.target]}",
            [preview for item in move.examples if (preview := items.get_preview(archive, item)).dated],
        )
        for move in moves[:MAX_MOVES_SHOWN]
    ]


def format_outcome(archive: Archive, model: StoredModel, task: Task) -> str:
    """Returns the outcome for the terminal. A model that waits gets further lines, with an example a move."""
    lines = [describe_outcome(model, task)]
    for heading, examples in describe_moves(archive, model, task):
        words = next((" ".join(example.words.split()) for example in examples if example.words), "")
        cut = words if len(words) <= MAX_EXAMPLE_CHARACTERS else f"{words[:MAX_EXAMPLE_CHARACTERS]}…"
        lines.append(f'  {heading}, such as "{cut}"' if cut else f"  {heading}")
    if model.is_waiting:
        lines.append(
            f"  Decide with `newsblaster models approve {model.id}` or `decline {model.id}`, or on the desk."
        )
    return "\n".join(lines)


def _describe_test(model: StoredModel) -> str:
    if not model.report:
        return ""
    tested, sentences = model.report["tested"], []
    if model.label_bias:
        sentences.append(
            f"Its labels ({tested:,}) {BIAS_REASONS[model.label_bias]}, so they cannot show its accuracy."
        )
    if not (model.label_bias and model.adopted):
        scores = model.report["accuracy"], model.rivals.get(PREVIOUS_MODEL_KEY)
        # A percentage of biased labels would be taken for the accuracy.
        own, previous = (
            "" if score is None else f"{round(score * tested):,}" if model.label_bias else f"{score:.0%}"
            for score in scores
        )
        comparison = f", and the previous model on {previous}" if previous else ""
        sentences.insert(0, f"It was right on {own} of your {tested:,} labels{comparison}.")
    return " ".join(sentences)
