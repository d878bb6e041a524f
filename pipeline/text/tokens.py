"""Splits text into words, and into terms: the stems of its content words."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache

import Stemmer
import stopwordsiso

ENGLISH = "en"

# The published English lists also drop "fire", "bill" and "world", which carry news.
ENGLISH_STOP_WORDS = frozenset(
    """a about above across after again against all along also although am among an and another any are around
    as at be because been before being below between both but by can could d did didn do does doesn
    doing don down during each either even ever every few for from had has have having he her here hers
    herself him himself his how however i if in into is isn it its itself just ll m many may me might
    more most mr mrs ms much must my neither no nor not now of off on once one only onto or other our
    out over own re s said same say says she should since so some still such t than that the their them
    themselves then there these they this those though through to too toward under until up upon us ve
    very was wasn we were what when where whether which while who whom whose why will with within
    without would yet you your""".split()  # noqa: SIM905
)

_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"  # Thai to Chinese
_INDIC = "\u0900-\u0963\u0966-\u0dff"  # their vowel signs are not \w
_WORD = re.compile(rf"[\w{_INDIC}]+")
_DIGIT_SEPARATOR = re.compile(r"[.,](?<=\d.)(?=\d)")
_UNSPACED_RUN = re.compile(f"[{_UNSPACED}]+")


def tokenize(text: str) -> list[str]:
    """Returns lower-case words. A script that is written without spaces gives overlapping character pairs."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    return _WORD.findall(_UNSPACED_RUN.sub(_character_pairs, folded))


def normalize_text(text: str) -> str:
    """Returns the text with composed accents, and with a plain space for each no-break one."""
    return re.sub("[\u00a0\u2007\u202f]", " ", unicodedata.normalize("NFC", text))


def split_words(text: str) -> list[str]:
    """Returns words with their capitals, and reads "1,250.5" as the one figure "12505"."""
    joined = _DIGIT_SEPARATOR.sub("", unicodedata.normalize("NFKC", text))
    return _WORD.findall(_UNSPACED_RUN.sub(_character_pairs, joined))


def count_words(text: str) -> int:
    # In a script without spaces, two characters count as a word.
    return len(_UNSPACED_RUN.sub(lambda run: " w " * -(-len(run[0]) // 2), text).split())


def extract_terms(text: str, language: str) -> list[str]:
    """Returns the stems of the words that are not stop words, in order."""
    stop_words = get_stop_words(language)
    return _stemmer(language)([word for word in tokenize(text) if word not in stop_words])


def _character_pairs(run: re.Match[str]) -> str:
    return f" {' '.join(run[0][start : start + 2] for start in range(max(len(run[0]) - 1, 1)))} "


@cache
def get_stop_words(language: str) -> frozenset[str]:
    if language == ENGLISH:
        return ENGLISH_STOP_WORDS
    return frozenset(word.casefold() for word in stopwordsiso.stopwords(language))


@cache
def _stemmer(language: str) -> Callable[[list[str]], list[str]]:
    try:
        return Stemmer.Stemmer(language, 100_000).stemWords  # type: ignore[no-any-return]
    except KeyError:  # Snowball knows some thirty languages
        return list
