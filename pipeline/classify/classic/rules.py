"""Rules of high precision and low recall (Sable, "Robust Statistical Techniques", slides 66 to 74).

A word that occurs in more than `count` samples, more than `share` of them in one class, decides for that
class. Any other sample goes to the fallback. The slides leave clashes open: here the editor's rules come
first, and then the rule with the highest share after Laplace's correction.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated

import numpy as np
from pydantic import Field, GetPydanticSchema, NonNegativeInt

from pipeline.classify.classic.base import ClassicClassifier, Labels, MethodName, expand_columns
from pipeline.classify.protocols import Scores, explain_predictions
from pipeline.classify.records import Sample
from pipeline.errors import UnusableInputError
from pipeline.text.tokens import tokenize

# This weight is just enough to decide. The fallback has the rest, so a rule that it disputes gets a low
# confidence.
LEARNED_RULE_WEIGHT = 0.55


@dataclass(frozen=True, slots=True)
class Rule:
    word: str  # the editor may also give a phrase
    label: str
    count: int  # the number of labelled samples that contain the word
    share: float  # the fraction of those samples that have the label
    added: bool = False  # whether the editor wrote the rule


@dataclass(eq=False, repr=False)
class RulesClassifier(ClassicClassifier):
    """After fitting, `rules_` holds the rules in their order of precedence."""

    fallback: MethodName = "bins"
    count: NonNegativeInt = 5
    share: Annotated[float, Field(ge=0.5, lt=1)] = 0.9
    added: Mapping[str, str] = field(default_factory=dict)  # the editor's rules, from word to label
    struck: Annotated[Collection[str], GetPydanticSchema(lambda _, schema: schema(frozenset[str]))] = ()

    def explain(self, X: Sequence[Sample]) -> list[tuple[str, ...]]:
        """Returns the word of the rule that decided, or else the fallback's explanation."""
        others = explain_predictions(self.fallback_, X)
        return [
            (rule.word,) if rule else other for rule, other in zip(self._match_rules(X), others, strict=True)
        ]

    def _fit(self, samples: list[Sample], labels: Labels) -> None:
        added = {_normalize_phrase(word): label for word, label in self.added.items()}
        self._check_added(added)
        self._lengths = {1, *(len(phrase.split()) for phrase in added)}
        label_counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for sample, label in zip(samples, labels.tolist(), strict=True):
            for phrase in self._extract_phrases(sample):
                label_counts[phrase][label] += 1
        struck = set(map(_normalize_phrase, self.struck))
        learned = [
            _make_rule(word, counts.most_common(1)[0][0], counts)
            for word, counts in label_counts.items()
            if counts.total() > self.count and " " not in word and word not in added
        ]
        learned.sort(key=lambda rule: (-(rule.count * rule.share + 1) / (rule.count + 2), rule.word))
        rules = [_make_rule(word, label, label_counts[word], added=True) for word, label in added.items()]
        rules += [rule for rule in learned if rule.share > self.share]
        self.rules_ = [rule for rule in rules if rule.word not in struck]
        self.fallback_ = self._fit_wrapped(self.fallback, samples, labels)
        self.classes_ = np.unique([*self.fallback_.classes_, *(rule.label for rule in self.rules_)])

    def _predict_proba(self, samples: list[Sample]) -> Scores:
        probabilities = expand_columns(
            self.fallback_.predict_proba(samples), self.fallback_.classes_, self.classes_
        )
        for row, rule in zip(probabilities, self._match_rules(samples), strict=True):
            if rule:
                weight = 1 if rule.added else LEARNED_RULE_WEIGHT
                row[:] = weight * (self.classes_ == rule.label) + (1 - weight) * row
        return probabilities

    def _match_rules(self, samples: Sequence[Sample]) -> Iterator[Rule | None]:
        ranks = {rule.word: rank for rank, rule in enumerate(self.rules_)}
        for sample in samples:
            matches = [ranks[phrase] for phrase in self._extract_phrases(sample) if phrase in ranks]
            yield self.rules_[min(matches)] if matches else None

    def _extract_phrases(self, sample: Sample) -> set[str]:
        """Keeps inflections and function words, since "his" and "her" were among Sable's best rules."""
        tokens = tokenize(self.context.text(sample))
        return {" ".join(tokens[n : n + length]) for length in self._lengths for n in range(len(tokens))}

    def _check_added(self, added: Mapping[str, str]) -> None:
        allowed = dict.fromkeys([*self.context.task.labels, *self.classes_.tolist()])
        for word, label in added.items():
            if not word:
                raise UnusableInputError(f"A rule for {label!r} has no word in it.")
            if label not in allowed:
                raise UnusableInputError(
                    f"The rule for {word!r} names no category: {label!r}. Choose from: {', '.join(allowed)}."
                )


def _normalize_phrase(phrase: str) -> str:
    return " ".join(tokenize(phrase))


def _make_rule(word: str, label: str, counts: Counter[str], *, added: bool = False) -> Rule:
    return Rule(word, label, counts.total(), counts[label] / max(counts.total(), 1), added)
