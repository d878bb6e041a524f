"""A lexicon for texts that are not in English, on which the multilingual encoder alone is weak."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np

from pipeline.classify.default.seed_data import SEEDS_FOLDER
from pipeline.classify.protocols import Scores

STEM_WEIGHT = 3.0  # in logits, for a text's first stem; further ones count for less


class ForeignTermScorer:
    """Looks for stems anywhere in a word, since languages inflect, form compounds or have no spaces.

    `current_ids` maps each built-in category to its id in the task.
    """

    def __init__(self, task_id: str, current_ids: Mapping[str, str], classes: Sequence[str]) -> None:
        self._class_count = len(classes)
        self._patterns = {
            (language, classes.index(current_ids[label])): re.compile(_to_pattern(stems))
            for label, by_language in _load_stems().get(task_id, {}).items()
            if label in current_ids
            for language, stems in by_language.items()
        }

    def score(self, texts: Sequence[str], languages: Sequence[str]) -> Scores:
        counts = np.zeros((len(texts), self._class_count))
        for row, text, language in zip(counts, texts, languages, strict=True):
            for column in range(self._class_count):
                if pattern := self._patterns.get((language, column)):
                    row[column] = len(set(pattern.findall(text.lower())))
        return np.asarray(STEM_WEIGHT * counts / np.sqrt(np.maximum(counts.sum(axis=1, keepdims=True), 1)))


def _to_pattern(stems: str) -> str:
    return "|".join(re.escape(stem).replace("_", r"\b") for stem in stems.split())


@cache
def _load_stems() -> dict[str, dict[str, dict[str, str]]]:
    """Returns the stems by task, category and language."""
    paths = sorted(SEEDS_FOLDER.glob("terms/foreign*.toml"))
    return {task: stems for path in paths for task, stems in tomllib.loads(path.read_text("utf-8")).items()}
