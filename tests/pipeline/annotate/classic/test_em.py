from itertools import product

import numpy as np
import pytest

from pipeline.annotate.classic import ESTIMATORS
from pipeline.annotate.classic.em import run_em
from pipeline.annotate.classic.gaussians import moments
from pipeline.annotate.classic.mix_hier import fit_mixture
from pipeline.annotate.records import CaptionTerms
from tests.pipeline.annotate.classic.scenes import count_correct_words, draw_photos

VARIANTS = list(product(("independent", "linked", "paired"), ("document", "document-and-cluster", "cluster")))


def never_decreases(history):
    return (np.diff(history) >= -1e-5 * np.abs(history[0])).all() and history[-1] > history[0]


@pytest.fixture(scope="module")
def noisy(training):
    """A stray word on each photo keeps EM from converging at once."""
    photos, captions = training
    return photos, [CaptionTerms((*caption.words, f"stray {n % 5}")) for n, caption in enumerate(captions)]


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
    history = ESTIMATORS[name](None, **options).fit(*noisy).log_likelihoods_
    assert len(history) > 3
    assert never_decreases(history)


def test_a_step_that_lowers_the_likelihood_is_undone():
    likelihoods = [-9.0, -4.0, -5.0, -1.0]
    assert run_em(0, lambda step: (likelihoods[step], step + 1), rounds=4) == (1, [-9.0, -4.0, -5.0])


def test_the_nine_aspect_models_differ_and_each_learns(training, unseen):
    answers = set()
    for emission, weights in VARIANTS:
        aspect = ESTIMATORS["aspect"](None, emission=emission, weights=weights).fit(*training)
        assert aspect.log_likelihoods_[-1] > aspect.log_likelihoods_[0]
        assert count_correct_words(aspect, unseen) >= 7, (emission, weights)
        answers.add(aspect.predict_proba(unseen).tobytes())
    assert len(answers) == 9


@pytest.mark.parametrize(("name", "options"), [("aspect", {"levels": 2}), ("mom-lda", {"components": 2})])
def test_photos_of_one_scene_share_a_cluster(name, options, tmp_path):
    photos, captions = draw_photos(tmp_path, [("sky", "grass"), ("brick", "road")] * 4)
    clusters = ESTIMATORS[name](None, **options).fit(photos[2:], captions[2:]).predict_clusters(photos)
    assert clusters.tolist() in ([0, 1] * 4, [1, 0] * 4)


def test_hierarchical_em_reduces_many_gaussians_to_their_sources():
    rng = np.random.default_rng(0)
    means = np.repeat([[-2.0], [2.0]], [300, 100], axis=0) + rng.normal(0, 0.6, (400, 1))
    (weights, gaussians), history = fit_mixture(
        moments(means, 0.25), np.ones(400), 2, min_variance=1e-3, powers=1
    )
    order = gaussians.means[:, 0].argsort()
    assert never_decreases(history)
    assert weights[order] == pytest.approx([0.75, 0.25], abs=0.02)
    assert gaussians.means[order, 0] == pytest.approx([-2, 2], abs=0.15)
    assert gaussians.variances[:, 0] == pytest.approx([0.6**2 + 0.25] * 2, abs=0.12)
