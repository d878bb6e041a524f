"""The model-written texts that ship with the product."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any, Literal

Kind = Literal["articles", "captions", "scenes"]


@cache
def _groups() -> list[dict[str, Any]]:
    files = sorted((Path(__file__).parent / "shipped").rglob("*.toml"))
    return [group for file in files for group in tomllib.loads(file.read_text("utf-8"))["group"]]


def texts(task: str, kind: Kind) -> list[tuple[str, str]]:
    """Each text of that kind that has a label in the task, with the label."""
    return [
        (line, group["labels"][task])
        for group in _groups()
        if task in group["labels"]
        for line in group.get(kind, "").splitlines()
    ]
