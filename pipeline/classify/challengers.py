"""The methods that may take the default's place, and what they must show for it."""

from collections import Counter
from collections.abc import Iterable, Mapping

from pipeline.classify.evaluation import HeldOutPredictions
from pipeline.classify.records import MethodSpec, Prediction, Task

CHALLENGERS = MethodSpec("svm"), MethodSpec("bins"), MethodSpec("rules")
MIN_LABELS_PER_CATEGORY = 20  # for the challengers to be tried, since they learn from labels alone
LEAD_STANDARD_ERRORS = 2
HIGH_CONFIDENCE = 0.9
MIN_AGREEMENT = 0.9


def can_challenge(task: Task, labels: Iterable[str]) -> bool:
    counts = Counter(labels)
    return min(counts[label] for label in task.labels) >= MIN_LABELS_PER_CATEGORY


def find_leader(
    results: Mapping[MethodSpec, HeldOutPredictions], in_use: MethodSpec | None
) -> MethodSpec | None:
    """Returns the best challenger, if it leads the default method in cross-validation."""
    best = max(CHALLENGERS, key=lambda spec: results[spec].accuracy)
    # A challenger in use has already passed the significance test, so any lead is enough. If it were
    # passed over for a worse model, it would stay in use and never learn from the new labels.
    lead = 0 if best == in_use else LEAD_STANDARD_ERRORS
    return best if results[best].is_better_than(results[MethodSpec()], lead) else None


def agrees_with_default(challenger: Mapping[str, Prediction], default: Mapping[str, Prediction]) -> bool:
    """Checks the challenger on the untouched items that the default is confident of.

    The editor's corrections are the default's hard cases. A challenger may win on those, and yet get the
    easy ones wrong.
    """
    agreements = [
        challenger[item].label == expected.label
        for item, expected in default.items()
        if expected.confidence >= HIGH_CONFIDENCE
    ]
    return sum(agreements) >= MIN_AGREEMENT * len(agreements)
