"""The methods of Sable and of HaCohen-Kerner et al., which learn from labelled items alone."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING

from pipeline.categorize.classic.bins import Bins
from pipeline.categorize.classic.color import Color
from pipeline.categorize.classic.confident_image import ConfidentImage
from pipeline.categorize.classic.density import Density
from pipeline.categorize.classic.forest import Forest
from pipeline.categorize.classic.knn import Knn
from pipeline.categorize.classic.method import Context, Method
from pipeline.categorize.classic.naive_bayes import NaiveBayes
from pipeline.categorize.classic.rocchio import Rocchio
from pipeline.categorize.classic.rules import Rules
from pipeline.categorize.classic.sift_vlad import SiftVladSvm
from pipeline.categorize.classic.subject_verb import SubjectVerb
from pipeline.categorize.classic.svm import Svm
from pipeline.categorize.classic.tree import Tree

if TYPE_CHECKING:
    from pipeline.categorize.methods import Categorizer, Resources

Factory = Callable[["Resources"], "Categorizer"]

ESTIMATORS: dict[str, type[Method]] = {
    "rocchio": Rocchio,
    "naive-bayes": NaiveBayes,
    "knn": Knn,
    "svm": Svm,
    "tree": Tree,
    "forest": Forest,
    "bins": Bins,
    "density": Density,
    "rules": Rules,
    "subject-verb": SubjectVerb,
    "color": Color,
    "sift-vlad": SiftVladSvm,
    "confident-image": ConfidentImage,
}


def registry(others: Mapping[str, Factory]) -> dict[str, Factory]:
    """The `others` and the classic methods, by name. A method that wraps another may name any of them."""

    def make(estimator: type[Method], given: "Resources") -> "Categorizer":
        methods = {name: partial(factory, given) for name, factory in factories.items()}
        return estimator(Context(given.task, given.unlabelled, methods))

    factories: dict[str, Factory] = {**others}
    factories |= {name: partial(make, estimator) for name, estimator in ESTIMATORS.items()}
    return factories


METHODS = registry({})
