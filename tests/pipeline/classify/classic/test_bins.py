import numpy as np
import pytest
from scipy.sparse import csr_array

from pipeline.classify.classic.bin_weights import BinWeights, assign_bins
from pipeline.classify.classic.bins import SCHEDULES, best_cutoff, class_margins
from tests.pipeline.classify.classic.samples import CAPTIONS, caption_samples, make_classifier

# Slide 25: the indoor and outdoor samples that contain each word, in half of the training set.
SLIDE = {"conference": (14, 1), "bed": (1, 0), "plane": (0, 9), "earthquake": (0, 4), "speech": (2, 2)}


def test_the_slides_words_get_finite_ratios_in_the_slides_order():
    # Forty samples of each class, with the slide's counts in both halves, and a word that all have.
    rows = [[n // 2 < count[side] for count in SLIDE.values()] + [1] for side in (0, 1) for n in range(40)]
    labels = np.repeat(["in", "out"], 40)
    indoor, outdoor = BinWeights(csr_array(rows, dtype=float), labels, SCHEDULES[0]).weights
    ratio = dict(zip(SLIDE, indoor - outdoor, strict=False))
    assert np.isfinite(indoor - outdoor).all()
    assert ratio["conference"] > ratio["speech"] > ratio["earthquake"] > ratio["plane"]
    assert ratio["bed"] > 0 > ratio["earthquake"]


def test_words_share_a_bin_only_if_count_idf_and_unlabelled_count_agree():
    counts = np.array([[0, 0, 0, 1, 0], [9, 8, 1, 8, 9]])
    extra_counts = np.array([[0, 0, 0, 0, 5], [0] * 5])
    plane, alike, rarer, counted, unlabelled = assign_bins(counts, 60, extra_counts)[0]
    assert plane == alike
    assert len({plane, rarer, counted, unlabelled}) == 4


@pytest.mark.parametrize(("combo", "shares"), [(1, [0, 0.5, 1, 1, 1, 1]), (2, [0, 0.25, 0.5, 0.75, 1, 1])])
def test_combo_gives_a_word_its_own_weight_as_evidence_grows(combo, shares):
    rows = [[n < count for count in range(6)] for n in range(6)] + [[1] * 6] * 2
    counts, labels = csr_array(rows, dtype=float), np.array(["a"] * 6 + ["b"] * 2)
    binned, mixed = (BinWeights(counts, labels, SCHEDULES[n]).weights[0] for n in (0, combo))
    own = np.log(np.maximum(np.arange(6), 1) / 15)
    assert mixed == pytest.approx(binned + np.array(shares) * (own - binned))


def test_a_margin_is_the_lead_over_the_best_other_class():
    assert class_margins(np.array([[5.0, 3.0, 1.0]])).tolist() == [[2, -2, -4]]


def test_a_lower_beta_asks_for_more_confidence():
    confidence, in_class = np.array([5, 4, 3, 2, 1, 0]), np.array([1, 1, 0, 1, 1, 0], bool)
    assert (best_cutoff(confidence, in_class, 0.3), best_cutoff(confidence, in_class, 1)) == (4, 1)


def test_unlabelled_samples_teach_words_that_no_labelled_sample_has():
    # Each labelled sample has a word of its own, from which BINS learns the weight of an unlabelled count.
    labels = ["disaster"] * 9 + ["politics"] * 9
    texts = [f"{caption} rare{n}" for n, caption in enumerate(CAPTIONS["disaster"] + CAPTIONS["politics"])]
    samples = caption_samples(*texts)
    unlabelled = [
        *samples,
        *caption_samples(f"{CAPTIONS['disaster'][0]} tremor", f"{CAPTIONS['politics'][0]} ballot"),
    ]
    model = make_classifier("bins", unlabelled_samples=unlabelled, unlabelled=True).fit(samples, labels)
    assert model.predict(caption_samples("tremor", "ballot")).tolist() == ["disaster", "politics"]
    assert (
        make_classifier("bins", unlabelled_samples=unlabelled)
        .fit(samples, labels)
        .predict_proba(caption_samples("tremor"))
        .max()
        == 0.5
    )
