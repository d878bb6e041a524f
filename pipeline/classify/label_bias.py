"""Tells whether a set of labels can show a model's accuracy on the whole archive."""

from collections import Counter
from collections.abc import Collection, Sequence

from pipeline.classify.records import LabelBias

MIN_LABELS = 20
COMMON_SHARE = 0.1  # of the untouched items, from which a category must be among the labels
MIN_COMMON_COUNT = 5  # of those items, since the last few to be labelled do not show what is common
MIN_RELATIVE_SHARE = 0.25  # of its share of the untouched items
MIN_CONFIRMED_SHARE = 0.4


def find_label_bias(labels: Sequence[str], untrained: Sequence[str], untouched: Collection[str]) -> LabelBias:
    """Takes the labels, the predictions for them before any training, and those for the untouched items."""
    if len(labels) < MIN_LABELS:
        return "few"
    counts = Counter(labels)
    shares = {
        label: count / len(untouched)
        for label, count in Counter(untouched).items()
        if count >= MIN_COMMON_COUNT
    }
    if len(counts) == 1 or any(
        share >= COMMON_SHARE and counts[label] / len(labels) < MIN_RELATIVE_SHARE * share
        for label, share in shares.items()
    ):
        return "categories"
    confirmed = sum(label == predicted for label, predicted in zip(labels, untrained, strict=True))
    return "corrections" if confirmed < MIN_CONFIRMED_SHARE * len(labels) else ""
