"""Finds the spans of an English text that name people, with a DistilBERT token classifier."""

import re
from typing import Any

import numpy as np
from tokenizers import Tokenizer, Truncation

from pipeline.encoders.loading import GRAPH_ERRORS
from pipeline.encoders.repository import ModelRepository, cache_folder
from pipeline.encoders.runtime import open_session
from pipeline.files import write_atomically

MAX_WORDS = 120
MAX_TOKENS = 512
_WORD = re.compile(r"\w+|[^\w\s]")


class PersonRecognizer:
    def __init__(self, model: ModelRepository) -> None:
        self._labels: dict[str, Any] = model.config()["id2label"]
        self._tokenizer = Tokenizer.from_file(model.file("tokenizer.json")).compile()
        path = cache_folder() / model.stamp / "distilbert.onnx"
        try:
            self._session = open_session(path)
        except GRAPH_ERRORS:
            from pipeline.names.distilbert import build_distilbert  # imports onnx

            write_atomically(path, build_distilbert(model))
            self._session = open_session(path)

    def find_spans(self, text: str) -> list[tuple[int, int]]:
        """Returns the start and end of each name. A word takes the label of its first token."""
        words = list(_WORD.finditer(text))[:MAX_WORDS]
        ids = self._tokenizer.encode(" ".join(w[0] for w in words), truncation=Truncation(MAX_TOKENS)).ids
        (scores,) = self._session.run(None, {"input": np.array([ids], np.int64)})
        labels = [self._labels[str(n)] for n in scores[0].argmax(axis=1)]
        spans: list[tuple[int, int]] = []
        position = 1
        for word in words:
            if position < len(labels) and labels[position].endswith("PER") and word[0][0].isalpha():
                if spans and text[spans[-1][1] : word.start()] in _joiners(text[slice(*spans[-1])]):
                    spans[-1] = spans[-1][0], word.end()
                else:
                    spans.append(word.span())
            position += len(self._tokenizer.encode(word[0]).ids) - 2
        return spans


def _joiners(name: str) -> set[str]:
    ends_in_initial = len(re.split(r"\W", name)[-1]) == 1
    return {" ", "\u00a0", "-"} | ({".", ". ", "'", "’"} if ends_in_initial else set())
