"""What every categorizing method promises."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.base import clone

from pipeline.categorize import classic, methods
from pipeline.categorize.records import Item
from tests.pipeline.categorize.classic.samples import TASK, captioned

METHODS = classic.METHODS | methods.METHODS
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
QUICK = {"forest": {"trees": 15}}
CASES = [(name, QUICK.get(name, {})) for name in METHODS] + VARIANTS


@pytest.fixture(params=CASES, ids=lambda case: "-".join(map(str, [case[0], *case[1].values()])))
def estimator(request, photos):
    name, options = request.param
    encoders = None if name in classic.METHODS else request.getfixturevalue("encoders")
    return METHODS[name](methods.Resources(TASK, encoders, photos[0][::4])).set_params(**options)


def probabilities(estimator, items):
    table = estimator.predict_proba(items)
    assert table.shape == (len(items), len(estimator.classes_))
    assert (table >= 0).all()
    assert table.sum(axis=1) == pytest.approx(1)
    return table


def test_it_learns_and_so_does_its_clone(estimator, photos):
    items, labels = photos
    unseen = items[1::2]
    table = probabilities(estimator.fit(items[::2], labels[::2]), unseen)
    assert np.mean(estimator.classes_[table.argmax(axis=1)] == labels[1::2]) > 0.8
    assert clone(estimator).fit(items[::2], labels[::2]).predict_proba(unseen) == pytest.approx(table)
    assert estimator.predict_proba(unseen[:1]) == pytest.approx(table[:1], abs=1e-3)
    assert probabilities(estimator, [Item()]).max() < 0.7
    assert estimator.predict_proba([]).shape == (0, 3)


def test_it_copes_with_few_labels_and_missing_parts(estimator, photos):
    items, _ = photos
    odd = [
        Item(),
        replace(items[0], image=None),
        replace(items[9], caption=""),
        *captioned("the", "…", "地震"),
    ]
    for X, y in [
        (items[:2], ["crime", "crime"]),
        ([items[0], items[9]], ["crime", "disaster"]),
        ([*odd[:3], items[10], items[18]], ["crime", "crime", "disaster", "disaster", "politics"]),
        ([Item()] * 3, ["crime", "crime", "politics"]),
    ]:
        probabilities(estimator.fit(X, y), [items[1], *odd])
        assert set(y) <= set(estimator.classes_)
        if hasattr(estimator, "explain"):
            assert len(estimator.explain(odd)) == len(odd)
