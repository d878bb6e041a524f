from itertools import product

import numpy as np
import pytest

from pipeline.annotate.classic import ESTIMATORS
from pipeline.annotate.classic.em import climb
from pipeline.annotate.classic.gaussians import moments
from pipeline.annotate.classic.mix_hier import reduce
from pipeline.annotate.records import Wording
from tests.pipeline.annotate.classic.scenes import album, words_found

VARIANTS = list(product(("independent", "linked", "paired"), ("document", "document-and-cluster", "cluster")))


def never_falls(history):
    return (np.diff(history) >= -1e-5 * np.abs(history[0])).all() and history[-1] > history[0]


@pytest.fixture(scope="module")
def noisy(training):
    """A stray word on each photo keeps EM from settling at once."""
    photos, wordings = training
    return photos, [Wording((*said.words, f"stray {n % 5}")) for n, said in enumerate(wordings)]


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("translation", {}),
        ("mom-lda", {}),
        ("mom-lda", {"tokens": "blobs"}),
        ("aspect", {"tokens": "blobs", "emission": "independent"}),
    ]
    + [("aspect", {"emission": e, "weights": w}) for e, w in VARIANTS if e != "linked"],
    ids=str,
)
def test_em_never_lowers_the_likelihood(name, options, noisy):
    history = ESTIMATORS[name](None, **options).fit(*noisy).likelihoods_
    assert len(history) > 3
    assert never_falls(history)


def test_a_step_that_loses_ground_is_undone():
    likelihoods = [-9.0, -4.0, -5.0, -1.0]
    assert climb(0, lambda at: (likelihoods[at], at + 1), rounds=4) == (1, [-9.0, -4.0, -5.0])


def test_the_nine_aspect_models_differ_and_each_learns(training, unseen):
    answers = set()
    for emission, weights in VARIANTS:
        aspect = ESTIMATORS["aspect"](None, emission=emission, weights=weights).fit(*training)
        assert aspect.likelihoods_[-1] > aspect.likelihoods_[0]
        assert words_found(aspect, unseen) >= 7, (emission, weights)
        answers.add(aspect.predict_proba(unseen).tobytes())
    assert len(answers) == 9


@pytest.mark.parametrize(("name", "options"), [("aspect", {"levels": 2}), ("mom-lda", {"components": 2})])
def test_photos_of_one_scene_share_a_cluster(name, options, tmp_path):
    photos, wordings = album(tmp_path, [("sky", "grass"), ("brick", "road")] * 4)
    clusters = ESTIMATORS[name](None, **options).fit(photos[2:], wordings[2:]).clusters(photos)
    assert clusters.tolist() in ([0, 1] * 4, [1, 0] * 4)


def test_hierarchical_em_finds_the_gaussians_behind_many():
    random = np.random.default_rng(0)
    means = np.repeat([[-2.0], [2.0]], [300, 100], axis=0) + random.normal(0, 0.6, (400, 1))
    (weights, found), history = reduce(moments(means, 0.25), np.ones(400), 2, least_variance=1e-3, powers=1)
    order = found.means[:, 0].argsort()
    assert never_falls(history)
    assert weights[order] == pytest.approx([0.75, 0.25], abs=0.02)
    assert found.means[order, 0] == pytest.approx([-2, 2], abs=0.15)
    assert found.variances[:, 0] == pytest.approx([0.6**2 + 0.25] * 2, abs=0.12)
