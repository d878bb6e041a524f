"""Finds the few spans of a text that may name a person, so that the model need not read the rest."""

import re
from collections.abc import Iterator, Set
from dataclasses import dataclass, field
from itertools import groupby

from pipeline.names.places import MIN_PROBABILITY
from pipeline.names.resolution import resolve
from pipeline.text.tokens import ENGLISH

MAX_NAME_WORDS = 12
ORDINARY_WORDS_AROUND = 2  # of a capitalized run, on each side of its possible names
CONTEXT_BEFORE, CONTEXT_AFTER = 1, 1  # in words
PARTICLES = frozenset(
    "al ap ben bin bint da das de del della den der di do dos du el ibn la le ten ter van von zu".split()  # noqa: SIM905
)
_WORD = re.compile(
    r"(?:[A-Z]\.)+|(?:Jr|Sr|St|Mrs?|Ms|Dr|Gov|Sen|Rep|Gen|Rev)\.|['’]s\b|\w+(?:(?:-|['’](?![sS]\b))\w+)*|[^\w\s]|\n"
)
_JOINED_PARTICLE = re.compile(r"(?:al|el|ad|as|d|dell)[-'’][A-ZÀ-Þ]")
_NOT_BEFORE_PERSON = frozenset({"the", "a", "an", "in", "near", "during"})


@dataclass(frozen=True)
class Candidate:
    """Some words that may hold a name. Candidates with the same words are equal, whatever their context."""

    words: tuple[str, ...]
    before: tuple[str, ...] = field(compare=False)
    after: tuple[str, ...] = field(compare=False)

    @property
    def snippet(self) -> tuple[str, ...]:
        return (*self.before, *self.words, *self.after)


def find_candidates(text: str, ordinary_words: Set[str]) -> Iterator[Candidate]:
    """Yields the runs of capitalized words that neither ordinary words nor place names explain."""
    matches = list(_WORD.finditer(text))
    words = ["." if match[0] == "\n" else match[0] for match in matches]
    possible = {n for n, word in enumerate(words) if _may_be_name(word, ordinary_words)}
    if not possible:
        return
    in_places = {
        offset
        for mention in resolve(text, ENGLISH)
        if mention.probability >= MIN_PROBABILITY
        for offset in range(mention.start, mention.start + len(mention.place.name))
    }
    for is_run, group in groupby(range(len(words)), lambda n: _is_name_part(words[n])):
        run = list(group)
        names = [n for n in run if n in possible and matches[n].start() not in in_places]
        if not is_run or not names:
            continue
        start = max(run[0], names[0] - ORDINARY_WORDS_AROUND)
        end = min(run[-1], names[-1] + ORDINARY_WORDS_AROUND, start + MAX_NAME_WORDS - 1) + 1
        before, after = words[max(start - CONTEXT_BEFORE, 0) : start], words[end : end + CONTEXT_AFTER]
        is_thing = (
            start and words[start - 1].lower() in _NOT_BEFORE_PERSON and after[:1] not in (["'s"], ["’s"])
        )
        if end - start > 1 or not is_thing:
            yield Candidate(tuple(words[start:end]), tuple(before), tuple(after))


def _is_name_part(word: str) -> bool:
    return word[0].isupper() or word in PARTICLES or bool(_JOINED_PARTICLE.match(word))


def _may_be_name(word: str, ordinary_words: Set[str]) -> bool:
    return not word.endswith(("n't", "n’t")) and any(
        part[:1].isupper() and part.isalpha() and not part.isupper() and part not in ordinary_words
        for part in re.split("[-'’]", word)
    )
