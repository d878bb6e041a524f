"""Rules of high precision and low recall (Sable, "Robust Statistical Techniques", slides 66 to 74).

A word that occurs in more than `count` items, more than `share` of them in one class, decides for that class.
Any other item goes to the fallback. The slides leave clashes open: here the editor's rules come first, and
then the rule with the highest share after Laplace's correction.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated

import numpy as np
from pydantic import Field, GetPydanticSchema, NonNegativeInt

from pipeline.categorize.classic.method import Labels, Method, MethodName, Table, widened
from pipeline.categorize.records import Item
from pipeline.errors import UnusableInputError
from pipeline.stories.words import words

# Just enough to decide. The fallback has the rest, so a rule that it disputes is shown as doubtful.
LEARNED_RULE_WEIGHT = 0.55


@dataclass(frozen=True, slots=True)
class Rule:
    word: str  # or, from the editor, a phrase
    label: str
    count: int  # the labelled items that contain the word
    share: float  # of those, the part that has the label
    added: bool = False  # by the editor


@dataclass(eq=False, repr=False)
class Rules(Method):
    """After fitting, `rules_` holds the rules in their order of precedence."""

    fallback: MethodName = "bins"
    count: NonNegativeInt = 5
    share: Annotated[float, Field(ge=0.5, lt=1)] = 0.9
    added: Mapping[str, str] = field(default_factory=dict)  # word to label
    struck: Annotated[Collection[str], GetPydanticSchema(lambda _, schema: schema(frozenset[str]))] = ()

    def explain(self, X: Sequence[Item]) -> list[tuple[str, ...]]:
        """The word of the rule that decided, or else what the fallback can tell."""
        others = self.fallback_.explain(X) if hasattr(self.fallback_, "explain") else [()] * len(X)
        return [
            (rule.word,) if rule else other for rule, other in zip(self._deciding(X), others, strict=True)
        ]

    def _fit(self, items: list[Item], labels: Labels) -> None:
        added = {_plain(word): label for word, label in self.added.items()}
        self._check(added)
        self._lengths = {1, *(len(phrase.split()) for phrase in added)}
        seen: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for item, label in zip(items, labels.tolist(), strict=True):
            for phrase in self._phrases(item):
                seen[phrase][label] += 1
        struck = set(map(_plain, self.struck))
        learned = [
            _rule(word, counts.most_common(1)[0][0], counts)
            for word, counts in seen.items()
            if counts.total() > self.count and " " not in word and word not in added
        ]
        learned.sort(key=lambda rule: (-(rule.count * rule.share + 1) / (rule.count + 2), rule.word))
        rules = [_rule(word, label, seen[word], added=True) for word, label in added.items()]
        rules += [rule for rule in learned if rule.share > self.share]
        self.rules_ = [rule for rule in rules if rule.word not in struck]
        self.fallback_ = self._wrapped(self.fallback, items, labels)
        self.classes_ = np.unique([*self.fallback_.classes_, *(rule.label for rule in self.rules_)])

    def _probabilities(self, items: list[Item]) -> Table:
        table = widened(self.fallback_.predict_proba(items), self.fallback_.classes_, self.classes_)
        for row, rule in zip(table, self._deciding(items), strict=True):
            if rule:
                weight = 1 if rule.added else LEARNED_RULE_WEIGHT
                row[:] = weight * (self.classes_ == rule.label) + (1 - weight) * row
        return table

    def _deciding(self, items: Sequence[Item]) -> Iterator[Rule | None]:
        ranks = {rule.word: rank for rank, rule in enumerate(self.rules_)}
        for item in items:
            matches = [ranks[phrase] for phrase in self._phrases(item) if phrase in ranks]
            yield self.rules_[min(matches)] if matches else None

    def _phrases(self, item: Item) -> set[str]:
        """Unstemmed and with function words, since "his" and "her" were among Sable's best."""
        found = words(self.context.text(item))
        return {" ".join(found[n : n + length]) for length in self._lengths for n in range(len(found))}

    def _check(self, added: Mapping[str, str]) -> None:
        allowed = dict.fromkeys([*self.context.task.labels, *self.classes_.tolist()])
        for word, label in added.items():
            if not word:
                raise UnusableInputError(f"A rule for {label!r} has no word in it.")
            if label not in allowed:
                raise UnusableInputError(
                    f"The rule for {word!r} names no category: {label!r}. Choose from: {', '.join(allowed)}."
                )


def _plain(phrase: str) -> str:
    return " ".join(words(phrase))


def _rule(word: str, label: str, counts: Counter[str], *, added: bool = False) -> Rule:
    return Rule(word, label, counts.total(), counts[label] / max(counts.total(), 1), added)
