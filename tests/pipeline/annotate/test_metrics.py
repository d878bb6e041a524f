import numpy as np
import pytest
from sklearn.metrics import average_precision_score

from pipeline.annotate.metrics import region_metrics, word_metrics
from pipeline.annotate.records import NamedRegions
from pipeline.errors import UnusableInputError

TRUTH = np.array([[1, 1, 0, 0], [1, 0, 1, 0]], bool)


def test_a_worked_example():
    metrics = word_metrics(TRUTH, np.array([[0.5, 0.3, 0.1, 0.1], [0.4, 0.35, 0.2, 0.05]]), top_k=2)
    assert metrics._asdict() == pytest.approx(
        {
            "precision": (1 + 1 / 2 + 0) / 3,
            "recall": 2 / 3,
            "f1": 4 / 7,
            "words_recalled": 2,
            "mean_average_precision": (1 + 1 / 2 + 1) / 3,
            "kl_divergence": np.log(0.5 / np.array([0.5, 0.3, 0.4, 0.2])).mean(),
            "normalized_score": (1 + 0) / 2,
            "word_prediction": 3 / 4,
        }
    )


def test_the_truth_scores_perfectly_and_no_predictions_score_zero():
    assert word_metrics(TRUTH, TRUTH * 1.0) == pytest.approx((1, 1, 1, 3, 1, 0, 1, 1))
    no_predictions = word_metrics(TRUTH, np.zeros(TRUTH.shape))
    assert (no_predictions.f1, no_predictions.normalized_score, no_predictions.word_prediction) == (0, 0, 0)
    assert np.isfinite(no_predictions.kl_divergence)


def test_predicting_every_word_has_a_normalized_score_of_zero():
    assert word_metrics(TRUTH, np.ones(TRUTH.shape)).normalized_score == 0


def test_average_precision_counts_photos_with_no_words():
    rng = np.random.default_rng(0)
    truth, scores = rng.random((60, 5)) < 0.2, rng.random((60, 5)).round(1)
    assert not truth.any(axis=1).all()
    metrics = word_metrics(truth, scores)
    assert metrics.mean_average_precision == pytest.approx(average_precision_score(truth, scores))
    assert np.isfinite(metrics).all()


def test_regions_by_frequency_range_and_pixel():
    true = NamedRegions(np.array([[0, 0, 0, 0, 0, 1, 1, 1, 2, 2]] * 2, np.uint8), ("sky", "jet", None))
    predicted = NamedRegions(np.array([[0, 1, 2, 3, 4]], np.uint8), ("sky", "sky", None, "sky", "jet"))
    assert region_metrics([(true, predicted)]) == pytest.approx((2 / 4, 1 / 2, 4 / 8))


def test_nothing_to_measure_against_is_refused():
    with pytest.raises(UnusableInputError, match="No photo has a keyword"):
        word_metrics(np.zeros((2, 3), bool), np.ones((2, 3)))
    with pytest.raises(UnusableInputError, match="No photo has a named region"):
        region_metrics([])
