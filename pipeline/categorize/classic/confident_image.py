"""The picture where it is sure, else the text (Sable, "Robust Statistical Techniques", slides 81 to 83).

Sure means a margin above the cut-off. Sable read his cut-off from a table; "auto" takes the one that mends
most of the text's errors in cross-validation, and leaves all to the text if none does any good.
"""

from dataclasses import dataclass, replace
from typing import Literal, cast

import numpy as np
from pydantic import NonNegativeFloat

from pipeline.categorize.classic.calibration import Rows, held_out
from pipeline.categorize.classic.method import Labels, Method, MethodName, Table, widened
from pipeline.categorize.classic.scorer import Scorer
from pipeline.categorize.records import Item


@dataclass(eq=False, repr=False)
class ConfidentImage(Method):
    image: Literal["color", "sift-vlad"] = "color"
    text: MethodName = "bins"
    cutoff: NonNegativeFloat | Literal["auto"] = "auto"

    def _fit(self, items: list[Item], labels: Labels) -> None:
        self.image_ = cast(Scorer, self._wrapped(self.image, items, labels))
        self.text_ = self._wrapped(self.text, items, labels)
        self.classes_ = self.text_.classes_
        self.cutoff_ = self._best_cutoff(items, labels) if self.cutoff == "auto" else self.cutoff

    def _probabilities(self, items: list[Item]) -> Table:
        by_image = widened(self.image_.predict_proba(items), self.image_.classes_, self.classes_)
        cutoffs = np.where([bool(self.context.text(item)) for item in items], self.cutoff_, 0)
        sure = self.image_.margins(items) > cutoffs
        return np.where(sure[:, None], by_image, self.text_.predict_proba(items))

    def _best_cutoff(self, items: list[Item], labels: Labels) -> float:
        def margins_and_gains(train: Rows, test: Rows) -> Table:
            fold = replace(self, cutoff=0).fit([items[n] for n in train], labels[train].tolist())
            unseen = [items[n] for n in test]
            by_image, by_text = (
                part.classes_[part.predict_proba(unseen).argmax(axis=1)] == labels[test]
                for part in (fold.image_, fold.text_)
            )
            disputed = [bool(self.context.text(item)) for item in unseen]
            return np.column_stack([fold.image_.margins(unseen) * disputed, by_image.astype(int) - by_text])

        trials = [row for row in held_out(labels, margins_and_gains)[1].tolist() if row[0] > 0]
        margins, gains = np.array([(np.inf, 0), *sorted(trials, reverse=True), (0, 0)]).T
        last = int(gains.cumsum().argmax())  # of the items that the picture should have decided
        return float(margins[last : last + 2].mean())
