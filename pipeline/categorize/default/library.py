"""The model-written texts and estimates that ship with the product."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any, Literal

Kind = Literal["articles", "captions", "scenes", "terms"]
Labelled = list[tuple[str, str]]  # texts, each with its label

FOLDER = Path(__file__).parent / "shipped"


@cache
def _read(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text("utf-8"))


def texts(task: str, kind: Kind) -> Labelled:
    """Every text of that kind that has a label in the task."""
    return [
        (text.strip(), group["labels"][task])
        for path in sorted(FOLDER.rglob("*.toml"))
        for group in _read(path).get("group", ())
        if task in group["labels"]
        for text in group.get(kind, "").split("," if kind == "terms" else "\n")
        if text.strip()
    ]


def shares(task: str) -> dict[str, float]:
    """How common each category is."""
    return dict(_read(FOLDER / "categories.toml")["shares"].get(task, {}))


def publisher_words(task: str) -> Labelled:
    """What publishers call each category in their menus and addresses."""
    names = _read(FOLDER / "categories.toml")["publishers"].get(task, {})
    return [(word, label) for label, words in names.items() for word in words.split()]
