"""Reads people's names from a candidate's tagged words."""

from collections.abc import Iterator, Sequence, Set
from itertools import groupby

from pipeline.names.candidates import PARTICLES
from pipeline.names.identity import SUFFIX
from pipeline.text.tokens import ENGLISH_STOP_WORDS

MIN_PROBABILITY = 0.5
MIN_SINGLE_WORD_PROBABILITY = 0.95  # the model takes most unknown words for surnames
MAX_SYLLABLE_LENGTH = 3  # the parts of a Korean or Chinese name often spell ordinary words
TITLES = frozenset(
    """pope cardinal archbishop bishop father sister rev rabbi imam ayatollah sheikh king queen prince
    princess emperor empress sultan crown duke duchess lord sir dame president chancellor minister premier pm
    senator sen rep governor gov mayor judge general gen captain coach professor prof dr mr mrs ms""".split()  # noqa: SIM905
)
_FUNCTION_WORDS = ENGLISH_STOP_WORDS - {
    "an",
    "can",
    "do",
    "don",
    "he",
    "in",
    "may",
    "more",
    "no",
    "so",
    "will",
}
_NAMED_THINGS = frozenset({"Hurricane", "Typhoon", "Cyclone", "Mount", "Lake", "Fort", "St.", "USS", "HMS"})


def read_names(
    words: Sequence[str], probabilities: Sequence[float], ordinary_words: Set[str]
) -> Iterator[str]:
    is_name: list[bool] = []
    for word, probability in zip(words, probabilities, strict=False):
        if len(word) > 1 and word.istitle() and word.lower() in _FUNCTION_WORDS:
            is_name.append(False)
        elif is_name and is_name[-1]:  # "King" is a surname here
            is_name.append(
                probability >= MIN_PROBABILITY or word in PARTICLES or bool(SUFFIX.fullmatch(word))
            )
        else:
            is_name.append(probability >= MIN_PROBABILITY and not _is_title(word))
    for is_person, group in groupby(range(len(words)), is_name.__getitem__):
        start, *rest = group
        end = start + len(rest) + 1
        if not is_person or _NAMED_THINGS.intersection(words[max(start - 1, 0) : start + 1]):
            continue
        name = _trim(list(words[start:end]), ordinary_words, is_headline=end < len(words))
        has_title = start > 0 and _is_title(words[start - 1])
        if len(name) > 1 or (name and (has_title or probabilities[start] >= MIN_SINGLE_WORD_PROBABILITY)):
            yield " ".join(name)


def _is_title(word: str) -> bool:
    return word.rstrip(".").lower() in TITLES


def _trim(name: list[str], ordinary_words: Set[str], *, is_headline: bool) -> list[str]:
    """Removes what the model adds to a full name, as in "Singer Ana Ruiz Returns Home" or "Ana Ruiz MP"."""

    def ends_in_extra() -> bool:
        *_, previous, last = name
        if last.isupper():
            return last.isalpha() and len(last) > 1 and not SUFFIX.fullmatch(last)
        is_ordinary = last in ordinary_words or last == "Will"
        return is_headline and is_ordinary and min(len(last), len(previous)) > MAX_SYLLABLE_LENGTH

    while (
        len(name) > 2
        and name[0] in ordinary_words
        and not name[0].isupper()
        and len(name[1]) > MAX_SYLLABLE_LENGTH
    ):
        del name[0]
    while name and (name[-1] in PARTICLES or (len(name) > 2 and ends_in_extra())):
        del name[-1]
    return name
