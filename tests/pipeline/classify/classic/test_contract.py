"""The contract that every classification method must meet."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.base import clone

from pipeline.classify.records import METHOD_NAMES, MethodSpec, Sample
from pipeline.classify.registry import CLASSIC_METHODS, TrainingResources, build_classifier
from tests.pipeline.classify.classic.samples import TASK, caption_samples

VARIANTS = [
    ("bins", {"combo": 1}),
    ("bins", {"combo": 2, "unlabelled": True}),
    ("color", {"grid": 1, "classifier": "knn", "neighbours": 5}),
    ("svm", {"features": "ngrams+visual", "kernel": "polynomial"}),
    ("svm", {"features": "ngrams", "selection": "none"}),
    ("tree", {"features": "visual", "selection": "none"}),
    ("rules", {"fallback": "subject-verb", "count": 1}),
    ("density", {"scorer": "naive-bayes", "neighbours": 3}),
]
FAST_OPTIONS = {"forest": {"trees": 15}}
CASES = [(name, FAST_OPTIONS.get(name, {})) for name in METHOD_NAMES] + VARIANTS


@pytest.fixture(params=CASES, ids=lambda param: "-".join(map(str, [param[0], *param[1].values()])))
def estimator(request, photos):
    name, options = request.param
    encoders = None if name in CLASSIC_METHODS else request.getfixturevalue("encoders")
    return build_classifier(MethodSpec(name, options), TrainingResources(TASK, encoders, photos[0][::4]))


def predict_and_check(estimator, samples):
    probabilities = estimator.predict_proba(samples)
    assert probabilities.shape == (len(samples), len(estimator.classes_))
    assert (probabilities >= 0).all()
    assert probabilities.sum(axis=1) == pytest.approx(1)
    return probabilities


def test_a_classifier_and_its_clone_learn_the_same(estimator, photos):
    samples, labels = photos
    unseen = samples[1::2]
    probabilities = predict_and_check(estimator.fit(samples[::2], labels[::2]), unseen)
    assert np.mean(estimator.classes_[probabilities.argmax(axis=1)] == labels[1::2]) > 0.8
    assert clone(estimator).fit(samples[::2], labels[::2]).predict_proba(unseen) == pytest.approx(
        probabilities
    )
    assert estimator.predict_proba(unseen[:1]) == pytest.approx(probabilities[:1], abs=1e-3)
    assert predict_and_check(estimator, [Sample()]).max() < 0.7
    assert estimator.predict_proba([]).shape == (0, 3)


def test_a_classifier_copes_with_few_labels_and_missing_inputs(estimator, photos):
    samples, _ = photos
    incomplete = [
        Sample(),
        replace(samples[0], image=None),
        replace(samples[9], caption=""),
        *caption_samples("the", "…", "地震"),
    ]
    for X, y in [
        (samples[:2], ["crime", "crime"]),
        ([samples[0], samples[9]], ["crime", "disaster"]),
        ([*incomplete[:3], samples[10], samples[18]], ["crime", "crime", "disaster", "disaster", "politics"]),
        ([Sample()] * 3, ["crime", "crime", "politics"]),
    ]:
        predict_and_check(estimator.fit(X, y), [samples[1], *incomplete])
        assert set(y) <= set(estimator.classes_)
        if hasattr(estimator, "explain"):
            assert len(estimator.explain(incomplete)) == len(incomplete)
