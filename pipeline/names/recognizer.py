"""Tells which words belong to a person's name, with a DistilBERT token classifier."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from pipeline.encoders.loading import GRAPH_ERRORS
from pipeline.encoders.repository import ModelRepository, cache_folder
from pipeline.encoders.runtime import open_session
from pipeline.files import write_atomically
from pipeline.threads import map_on_cores

MAX_WORD_TOKENS = 6
MAX_INPUT_TOKENS = 128

Snippet = Sequence[str]  # a few words and punctuation marks


class PersonRecognizer:
    def __init__(self, model: ModelRepository) -> None:
        labels = model.config()["id2label"]
        self._person_labels = [int(n) for n, label in labels.items() if label.endswith("PER")]
        self._tokenizer = Tokenizer.from_file(model.file("tokenizer.json")).compile()
        self._start, self._end = self._tokenizer.encode("").ids
        self._word_ids = lru_cache(maxsize=20_000)(self._tokenize)
        folder = cache_folder() / model.stamp
        graph, words = folder / "distilbert-packed.onnx", folder / "ordinary-words.txt"
        try:
            self._load(graph, words)
        except (*GRAPH_ERRORS, FileNotFoundError, UnicodeDecodeError):
            from pipeline.names.distilbert import build_distilbert  # imports onnx
            from pipeline.names.ordinary_words import list_ordinary_words

            write_atomically(graph, build_distilbert(model))
            write_atomically(words, "\n".join(list_ordinary_words(model)).encode())
            self._load(graph, words)

    def _load(self, graph: Path, words: Path) -> None:
        self.ordinary_words = frozenset(words.read_text("utf-8").split())
        self._session = open_session(graph)

    def tag(self, snippets: Iterable[Snippet]) -> Iterator[list[float]]:
        """Yields, for each snippet, the probability that each word is part of a person's name."""
        for tagged in map_on_cores(self._tag_packed, self._pack(snippets)):
            yield from tagged

    def _pack(self, snippets: Iterable[Snippet]) -> Iterator[list[Snippet]]:
        packed: list[Snippet] = []
        length = 0
        for snippet in snippets:
            packed.append(snippet)
            length += sum(len(self._word_ids(word)) for word in snippet) + 2
            if length >= MAX_INPUT_TOKENS:
                yield packed
                packed, length = [], 0
        if packed:
            yield packed

    def _tag_packed(self, snippets: list[Snippet]) -> list[list[float]]:
        """A word takes the label of its first token."""
        tokens: list[tuple[int, int, int]] = []
        first_tokens: list[list[int]] = []
        for n, snippet in enumerate(snippets):
            ids = [self._start]
            first_tokens.append([])
            for word in snippet:
                first_tokens[n].append(len(tokens) + len(ids))
                ids += self._word_ids(word)
            tokens += [(token, position, n) for position, token in enumerate([*ids, self._end])]
        (probabilities,) = self._session.run(None, {"input": np.array(tokens, np.int64).T.copy()})
        is_person = probabilities[0][:, self._person_labels].sum(axis=1)
        return [is_person[positions].tolist() for positions in first_tokens]

    def _tokenize(self, word: str) -> list[int]:
        return list(self._tokenizer.encode(word).ids[1:-1][:MAX_WORD_TOKENS])
