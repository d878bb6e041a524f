"""Lists the capitalized English words that are hardly ever a person's name, such as "Court" or "Toyota"."""

import json
from pathlib import Path

import numpy as np

from pipeline.encoders.graph import Checkpoint
from pipeline.encoders.repository import ModelRepository
from pipeline.names.sources import common_words

NAME_SHARE = 0.4  # of the model's capitalized words; about a third are names
REFINEMENTS = 3
MAX_SHORT_WORD_LENGTH = 5  # a short rare word is often a surname too, as "Musk" and "Pence" are
NAME_SEEDS = """John Mary Ahmed Carlos Anna Ivan Pierre Kim Bill Rose Smith Garcia Chen Singh Khan Müller
    Brown Bush Obama Putin Giuseppe Nakamura Cheryl Shapiro"""
OTHER_SEEDS = """The After Police Monday Court River Festival Company London Texas Germany Chinese Olympic
    Microsoft Christmas Video Health Minister Osaka Toyota Islam Yankees Running Why"""


def list_ordinary_words(model: ModelRepository) -> set[str]:
    """Judges a word by its embedding where the model has one, and by a dictionary otherwise."""
    ids: dict[str, int] = json.loads(Path(model.file("tokenizer.json")).read_bytes())["model"]["vocab"]
    words = np.array([word for word in ids if word[0].isupper()])
    table = Checkpoint(model.file("model.safetensors"))["distilbert.embeddings.word_embeddings.weight"]
    vectors = table[[ids[word] for word in words]]
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    is_name, is_other = np.isin(words, NAME_SEEDS.split()), np.isin(words, OTHER_SEEDS.split())
    for _ in range(1 + REFINEMENTS):
        scores = vectors @ (vectors[is_name].mean(axis=0) - vectors[is_other].mean(axis=0))
        is_name = scores > np.quantile(scores, 1 - NAME_SHARE)
        is_other = ~is_name
    rare = {word for word in common_words() if len(word) > MAX_SHORT_WORD_LENGTH}
    dictionary = {word.title() for word in rare | ids.keys() if word.islower()}
    return {word for word in dictionary if word.isalpha() and word not in ids} | set(words[is_other].tolist())
