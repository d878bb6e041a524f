"""Loads the model-written texts and estimates that are bundled in the `seeds` folder."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any, Literal

TextKind = Literal["articles", "captions", "scenes", "terms"]
LabelledTexts = list[tuple[str, str]]  # texts, each with its label

SEEDS_FOLDER = Path(__file__).parent / "seeds"


@cache
def _read_toml(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text("utf-8"))


def load_texts(task_id: str, kind: TextKind, multilingual: bool = False) -> LabelledTexts:
    """Returns every text of that kind that has a label in the task: the English ones, or all."""
    return [
        (text.strip(), group["labels"][task_id])
        for path in sorted(SEEDS_FOLDER.rglob("*.toml"))
        for group in _read_toml(path).get("group", ())
        if task_id in group["labels"] and (multilingual or "language" not in group)
        for text in group.get(kind, "").split("," if kind == "terms" else "\n")
        if text.strip()
    ]


def load_genre_cues() -> dict[str, dict[str, list[str]]]:
    """Returns the cues by genre, and then by kind."""
    return {
        genre: {kind: [cue for cue in cues.split(",") if cue.strip()] for kind, cues in kinds.items()}
        for genre, kinds in _read_toml(SEEDS_FOLDER / "genre_cues.toml").items()
    }


def load_class_priors(task_id: str) -> dict[str, float]:
    """Returns each category's estimated share of the news."""
    return dict(_read_toml(SEEDS_FOLDER / "categories.toml")["shares"].get(task_id, {}))


def load_publisher_words(task_id: str) -> LabelledTexts:
    """Returns the words that publishers use for each category in their menus and URLs."""
    names = _read_toml(SEEDS_FOLDER / "categories.toml")["publishers"].get(task_id, {})
    return [(word, label) for label, words in names.items() for word in words.split()]
