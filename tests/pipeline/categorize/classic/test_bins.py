import numpy as np
import pytest
from scipy.sparse import csr_array

from pipeline.categorize.classic.bin_weights import BinWeights, assign_bins
from pipeline.categorize.classic.bins import SCHEDULES
from pipeline.categorize.classic.cutoffs import best_cutoff, leads
from tests.pipeline.categorize.classic.samples import CAPTIONS, captioned, make

# Slide 25: the indoor and outdoor items that contain each word, in half of the training set.
SLIDE = {"conference": (14, 1), "bed": (1, 0), "plane": (0, 9), "earthquake": (0, 4), "speech": (2, 2)}


def test_the_slides_words_get_finite_ratios_in_the_slides_order():
    # Forty items of each class, with the slide's counts in both halves, and a word that all have.
    rows = [[n // 2 < count[side] for count in SLIDE.values()] + [1] for side in (0, 1) for n in range(40)]
    labels = np.repeat(["in", "out"], 40)
    indoor, outdoor = BinWeights(csr_array(rows, dtype=float), labels, SCHEDULES[0]).weights
    ratio = dict(zip(SLIDE, indoor - outdoor, strict=False))
    assert np.isfinite(indoor - outdoor).all()
    assert ratio["conference"] > ratio["speech"] > ratio["earthquake"] > ratio["plane"]
    assert ratio["bed"] > 0 > ratio["earthquake"]


def test_words_share_a_bin_only_if_count_idf_and_unlabelled_count_agree():
    counts = np.array([[0, 0, 0, 1, 0], [9, 8, 1, 8, 9]])
    further = np.array([[0, 0, 0, 0, 5], [0] * 5])
    plane, alike, rarer, counted, unlabelled = assign_bins(counts, 60, further)[0]
    assert plane == alike
    assert len({plane, rarer, counted, unlabelled}) == 4


@pytest.mark.parametrize(("combo", "shares"), [(1, [0, 0.5, 1, 1, 1, 1]), (2, [0, 0.25, 0.5, 0.75, 1, 1])])
def test_combo_gives_a_word_its_own_weight_as_evidence_grows(combo, shares):
    rows = [[n < count for count in range(6)] for n in range(6)] + [[1] * 6] * 2
    counts, labels = csr_array(rows, dtype=float), np.array(["a"] * 6 + ["b"] * 2)
    binned, mixed = (BinWeights(counts, labels, SCHEDULES[n]).weights[0] for n in (0, combo))
    own = np.log(np.maximum(np.arange(6), 1) / 15)
    assert mixed == pytest.approx(binned + np.array(shares) * (own - binned))


def test_confidence_is_the_lead_over_the_best_rival():
    assert leads(np.array([[5.0, 3.0, 1.0]])).tolist() == [[2, -2, -4]]


def test_a_lower_beta_asks_for_more_confidence():
    confidence, belongs = np.array([5, 4, 3, 2, 1, 0]), np.array([1, 1, 0, 1, 1, 0], bool)
    assert (best_cutoff(confidence, belongs, 0.3), best_cutoff(confidence, belongs, 1)) == (4, 1)


def test_unlabelled_items_teach_words_that_no_labelled_item_has():
    # Each labelled item has a word of its own, which shows what it means for the archive to use a word.
    labels = ["disaster"] * 9 + ["politics"] * 9
    texts = [f"{caption} rare{n}" for n, caption in enumerate(CAPTIONS["disaster"] + CAPTIONS["politics"])]
    items = captioned(*texts)
    archive = [*items, *captioned(f"{CAPTIONS['disaster'][0]} tremor", f"{CAPTIONS['politics'][0]} ballot")]
    model = make("bins", archive=archive, unlabelled=True).fit(items, labels)
    assert model.predict(captioned("tremor", "ballot")).tolist() == ["disaster", "politics"]
    assert make("bins", archive=archive).fit(items, labels).predict_proba(captioned("tremor")).max() == 0.5
