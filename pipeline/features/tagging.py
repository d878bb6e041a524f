"""The words of an English sentence, with their parts of speech and lemmas.

The tagger is TextBlob's pattern tagger and the lemmas are simplemma's. Both bring their data with them, and
both take a while to load, so they are imported on first use.
"""

import re
from functools import cache
from typing import NamedTuple

_BRACKETED = re.compile(r"\([^()]*\)")
_POSSESSIVE = re.compile(r"(?<=\w)['’]s\b|(?<=s)['’](?=\s)")
_TOKEN = re.compile(r"(?:\w\.){2,}|\w+(?:[-'’]\w+|[.,]\d+)*|[,;]")
_PLURALS = {"people", "police", "they", "we", "you", "i", "staff", "personnel", "family", "crew", "couple"}
# simplemma knows no parts of speech, and takes these for other words.
_PAST_TENSES = {
    "broke": "break",
    "left": "leave",
    "rose": "rise",
    "shook": "shake",
    "shot": "shoot",
    "won": "win",
}


class Word(NamedTuple):
    text: str
    tag: str  # of the Penn Treebank

    @property
    def lemma(self) -> str:
        import simplemma

        plain = self.text.lower()
        if self.tag.startswith("VB") and plain in _PAST_TENSES:
            return _PAST_TENSES[plain]
        return simplemma.lemmatize(plain, "en").lower()

    @property
    def is_noun(self) -> bool:
        return self.tag.startswith("NN") or self.tag == "PRP"

    @property
    def is_plural(self) -> bool:
        return self.tag in ("NNS", "NNPS", "CD") or self.text.lower() in _PLURALS

    @property
    def can_be_verb(self) -> bool:
        return self.lemma in _verbs()


def tagged(sentence: str) -> list[Word]:
    """Each word has its commonest part of speech, which a plain verb loses where only a noun can stand."""
    from textblob.en import lexicon, parser

    tokens = _TOKEN.findall(_POSSESSIVE.sub("", _BRACKETED.sub("", sentence)))
    # A capital makes no name of a sentence's first word, unless another follows.
    if tokens and not "".join(tokens[1:2]).istitle():
        plain = tokens[0].lower()
        if plain in lexicon or (plain.endswith("s") and Word(plain, "NNS").lemma != plain):
            tokens[0] = plain
    words = [Word(*pair) for pair in parser.find_tags(tokens)]
    before = ["DT", *(word.tag for word in words)]
    return [
        word._replace(tag="NN") if word.tag in ("VB", "VBP") and prior in ("DT", "JJ") else word
        for word, prior in zip(words, before, strict=False)
    ]


@cache
def _verbs() -> frozenset[str]:
    from textblob.en import lexicon

    return frozenset(Word(word, lexicon[word]).lemma for word in lexicon if lexicon[word].startswith("VB"))
