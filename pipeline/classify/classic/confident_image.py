"""Uses the image if it is decisive, else the text (Sable, "Robust Statistical Techniques", slides 81 to 83).

The image is decisive if its margin is above the cut-off. Sable read his cut-off from a table. "auto" takes
the one that corrects most of the text's errors in cross-validation, and leaves everything to the text if no
cut-off helps.
"""

from dataclasses import dataclass, replace
from typing import Literal, cast

import numpy as np
from pydantic import NonNegativeFloat

from pipeline.classify.classic.base import ClassicClassifier, Labels, MethodName, expand_columns
from pipeline.classify.classic.calibrated import CalibratedClassifier
from pipeline.classify.classic.calibration import Rows, score_held_out
from pipeline.classify.protocols import Scores
from pipeline.classify.records import Sample


@dataclass(eq=False, repr=False)
class ConfidentImageClassifier(ClassicClassifier):
    image: Literal["color", "sift-vlad"] = "color"
    text: MethodName = "bins"
    cutoff: NonNegativeFloat | Literal["auto"] = "auto"

    def _fit(self, samples: list[Sample], labels: Labels) -> None:
        self.image_ = cast(CalibratedClassifier, self._fit_wrapped(self.image, samples, labels))
        self.text_ = self._fit_wrapped(self.text, samples, labels)
        self.classes_ = self.text_.classes_
        self.cutoff_ = self._best_cutoff(samples, labels) if self.cutoff == "auto" else self.cutoff

    def _predict_proba(self, samples: list[Sample]) -> Scores:
        by_image = expand_columns(self.image_.predict_proba(samples), self.image_.classes_, self.classes_)
        cutoffs = np.where([bool(self.context.text(sample)) for sample in samples], self.cutoff_, 0)
        is_confident = self.image_.margins(samples) > cutoffs
        return np.where(is_confident[:, None], by_image, self.text_.predict_proba(samples))

    def _best_cutoff(self, samples: list[Sample], labels: Labels) -> float:
        def margins_and_gains(train: Rows, test: Rows) -> Scores:
            fold = replace(self, cutoff=0).fit([samples[n] for n in train], labels[train].tolist())
            test_samples = [samples[n] for n in test]
            by_image, by_text = (
                part.classes_[part.predict_proba(test_samples).argmax(axis=1)] == labels[test]
                for part in (fold.image_, fold.text_)
            )
            has_text = [bool(self.context.text(sample)) for sample in test_samples]
            return np.column_stack(
                [fold.image_.margins(test_samples) * has_text, by_image.astype(int) - by_text]
            )

        results = [row for row in score_held_out(labels, margins_and_gains)[1].tolist() if row[0] > 0]
        margins, gains = np.array([(np.inf, 0), *sorted(results, reverse=True), (0, 0)]).T
        last = int(gains.cumsum().argmax())  # the last sample that the image should have decided
        return float(margins[last : last + 2].mean())
