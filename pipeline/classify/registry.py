"""Builds classifiers from the method names that the config and the command line use."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from pipeline.classify.classic.base import ClassicClassifier, ClassifierContext
from pipeline.classify.classic.bins import BinsClassifier
from pipeline.classify.classic.color import ColorClassifier
from pipeline.classify.classic.confident_image import ConfidentImageClassifier
from pipeline.classify.classic.density import DensityClassifier
from pipeline.classify.classic.forest import ForestClassifier
from pipeline.classify.classic.knn import KnnClassifier
from pipeline.classify.classic.naive_bayes import NaiveBayesClassifier
from pipeline.classify.classic.rocchio import RocchioClassifier
from pipeline.classify.classic.rules import RulesClassifier
from pipeline.classify.classic.sift_vlad import SiftVladClassifier
from pipeline.classify.classic.subject_verb import SubjectVerbClassifier
from pipeline.classify.classic.svm import SvmClassifier
from pipeline.classify.classic.tree import TreeClassifier
from pipeline.classify.default.estimator import DefaultClassifier
from pipeline.classify.default.prior import WeakLabelPrior
from pipeline.classify.protocols import Classifier
from pipeline.classify.records import METHOD_NAMES, MethodSpec, Sample, Task
from pipeline.encoders import Encoders
from pipeline.errors import UnusableInputError

CLASSIC_METHODS: dict[str, type[ClassicClassifier]] = {
    "rocchio": RocchioClassifier,
    "naive-bayes": NaiveBayesClassifier,
    "knn": KnnClassifier,
    "svm": SvmClassifier,
    "tree": TreeClassifier,
    "forest": ForestClassifier,
    "bins": BinsClassifier,
    "density": DensityClassifier,
    "rules": RulesClassifier,
    "subject-verb": SubjectVerbClassifier,
    "color": ColorClassifier,
    "sift-vlad": SiftVladClassifier,
    "confident-image": ConfidentImageClassifier,
}


@dataclass(frozen=True)
class TrainingResources:
    """The resources that a classifier may use besides its labels."""

    task: Task
    encoders: Encoders
    unlabelled: Sequence[Sample] = ()
    use_prior: bool = True
    untouched: Sequence[Sample] = ()  # the latest items that the task applies to and that have no label

    @cached_property
    def prior(self) -> WeakLabelPrior | None:
        if self.use_prior and len(self.task.labels) > 1:
            return WeakLabelPrior(self.task, self.encoders, self.unlabelled, self.untouched)
        return None


def build_classifier(spec: MethodSpec, resources: TrainingResources) -> Classifier:
    """Returns an unfitted classifier with the spec's options set."""
    if spec.method not in METHOD_NAMES:
        allowed = ", ".join(METHOD_NAMES)
        raise UnusableInputError(f"There is no method {spec.method!r}. Choose from: {allowed}.")
    if spec.method in CLASSIC_METHODS:
        factories = {name: partial(build_classifier, MethodSpec(name), resources) for name in METHOD_NAMES}
        context = ClassifierContext(resources.task, resources.unlabelled, factories)
        return CLASSIC_METHODS[spec.method](context).set_params(**spec.options)
    if spec.options:
        raise UnusableInputError(f"The method {spec.method!r} has no options.")
    return DefaultClassifier(resources.task, resources.encoders, resources.prior)
