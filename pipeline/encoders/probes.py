"""Finds out from a few model-written sentences what a text model's files need not say about it."""

from functools import lru_cache

import numpy as np

from pipeline.encoders.encoders import Encoders

SENTENCES = (
    "The team won the match.",
    "Prices rose sharply.",
    "A fire destroyed the house.",
    "The child is ill.",
)
TRANSLATIONS = (
    (
        "Die Mannschaft gewann das Spiel.",
        "Alles wurde viel teurer.",
        "Ein Brand zerstörte das Gebäude.",
        "Das Kind ist krank.",
    ),
    ("Команда выиграла игру.", "Цены резко выросли.", "Пожар уничтожил дом.", "Ребёнок болен."),
    ("球队赢得了比赛。", "物价大幅上涨。", "大火烧毁了房子。", "孩子生病了。"),
)
MIN_TRANSLATIONS_MATCHED = 0.9


def has_multilingual_model(encoders: Encoders) -> bool:
    """Tests whether `encoders.multilingual` reads other languages, which a model in the config may not."""
    return encoders.multilingual is not encoders or _matches_translations(encoders.shipped)


@lru_cache(maxsize=1)
def _matches_translations(encoders: Encoders) -> bool:
    originals = encoders.texts(SENTENCES)
    nearest = np.array([(encoders.texts(texts) @ originals.T).argmax(1) for texts in TRANSLATIONS])
    return bool(np.mean(nearest == np.arange(len(SENTENCES))) >= MIN_TRANSLATIONS_MATCHED)
