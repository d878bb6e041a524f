"""Tags the words of an English sentence with their parts of speech and lemmas.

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
# simplemma knows no parts of speech, and mistakes these for other words.
_PAST_TENSES = {
    "broke": "break",
    "left": "leave",
    "rose": "rise",
    "shook": "shake",
    "shot": "shoot",
    "won": "win",
}


class TaggedWord(NamedTuple):
    text: str
    tag: str  # a Penn Treebank tag

    @property
    def lemma(self) -> str:
        import simplemma

        lowered = self.text.lower()
        if self.tag.startswith("VB") and lowered in _PAST_TENSES:
            return _PAST_TENSES[lowered]
        return simplemma.lemmatize(lowered, "en").lower()

    @property
    def is_noun(self) -> bool:
        return self.tag.startswith("NN") or self.tag == "PRP"

    @property
    def is_plural(self) -> bool:
        return self.tag in ("NNS", "NNPS", "CD") or self.text.lower() in _PLURALS

    @property
    def can_be_verb(self) -> bool:
        return self.lemma in _verbs()


def tag_words(sentence: str) -> list[TaggedWord]:
    """Tags each word with its commonest part of speech, but a bare verb as a noun where only a noun fits."""
    from textblob.en import lexicon, parser

    tokens = _TOKEN.findall(_POSSESSIVE.sub("", _BRACKETED.sub("", sentence)))
    # A capital on the first word does not make it a name, unless the next word has one too.
    if tokens and not "".join(tokens[1:2]).istitle():
        lowered = tokens[0].lower()
        if lowered in lexicon or (lowered.endswith("s") and TaggedWord(lowered, "NNS").lemma != lowered):
            tokens[0] = lowered
    words = [TaggedWord(*pair) for pair in parser.find_tags(tokens)]
    previous_tags = ["DT", *(word.tag for word in words)]
    return [
        word._replace(tag="NN") if word.tag in ("VB", "VBP") and previous in ("DT", "JJ") else word
        for word, previous in zip(words, previous_tags, strict=False)
    ]


@cache
def _verbs() -> frozenset[str]:
    from textblob.en import lexicon

    return frozenset(
        TaggedWord(word, lexicon[word]).lemma for word in lexicon if lexicon[word].startswith("VB")
    )
