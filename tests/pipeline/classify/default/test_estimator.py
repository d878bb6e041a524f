import numpy as np
import pytest
from PIL import Image
from sklearn.base import clone
from sklearn.model_selection import cross_val_score

from pipeline.classify.default import kernel, residuals
from pipeline.classify.default.batch import PredictedBatch, SampleBatch
from pipeline.classify.default.relabelling import estimate_relabelling_matrix
from pipeline.classify.records import LabelledSample, MethodSpec, Sample
from pipeline.classify.registry import TrainingResources, build_classifier
from pipeline.classify.taxonomy import EVENT, SECTION
from pipeline.classify.training import train
from pipeline.encoders import Encoders
from pipeline.errors import UnusableInputError
from tests.pipeline.classify.samples import CAPTIONS, HEADLINES, STRUGGLES, label_captions, predict_labels

FRUIT = [
    f"{fruit} ripen in the orchard." for fruit in ("Apples", "Pears", "Plums", "Peaches", "Figs", "Limes")
]
TWO_CLASSES = label_captions(STRUGGLES[:6], "war") + label_captions(FRUIT, "fruit")


def test_systematic_relabelling_by_the_editor_wins(encoders):
    model = train(EVENT, encoders, label_captions(STRUGGLES, "politics"))
    assert predict_labels(model, CAPTIONS.values()) == [
        label.replace("struggle", "politics") for label in CAPTIONS
    ]


@pytest.mark.parametrize(("probability", "labels"), [(0.6, [0, 1]), (0.99, [0, 0])])
def test_logit_weight_flips_an_uncertain_sample_but_not_a_confident_one(encoders, probability, labels):
    labelled, other = (
        SampleBatch([Sample(caption=text)], EVENT, encoders) for text in (FRUIT[0], STRUGGLES[0])
    )
    predicted, target = np.array([[probability, 1 - probability]]), np.array([[0.0, 1]])
    regressors = (
        residuals.ResidualRegressor(labelled, predicted, target, 0.4, 1, logit_weight)
        for logit_weight in (0, 6)
    )
    assert [regressor.adjust(other, predicted).argmax() for regressor in regressors] == labels


def test_common_ngrams_count_the_same_in_dense_columns(encoders, monkeypatch):
    batch = SampleBatch([Sample(caption=text) for text in STRUGGLES + FRUIT], EVENT, encoders)
    sparse = kernel.SampleKernel(batch)(batch)
    monkeypatch.setattr(kernel, "MAX_SPARSE_DOCUMENT_FREQUENCY", 3)
    assert kernel.SampleKernel(batch)(batch) == pytest.approx(sparse, abs=1e-5)


def test_only_short_texts_get_prompt_embeddings(encoders):
    samples = [Sample(title=FRUIT[0]), Sample(caption=FRUIT[1]), Sample(text=" ".join(FRUIT * 5)), Sample()]
    batch = SampleBatch(samples, SECTION, encoders)
    added = kernel.SampleKernel(batch, use_prompt_embeddings=True)(batch) - kernel.SampleKernel(batch)(batch)
    assert added.diagonal() == pytest.approx([1, 1, 0, 0], abs=0.01)
    assert not SampleBatch(samples, SECTION, Encoders(image=None)).short_prompt_embeddings.present.any()


def test_corrections_of_uncertain_samples_are_not_systematic_relabelling(encoders):
    predicted = np.array([[0.6, 0.3, 0.1]] * 20 + [[0.95, 0.03, 0.02]] * 8)
    labelled = PredictedBatch(SampleBatch([Sample()] * 28, EVENT, encoders), predicted)
    assert (estimate_relabelling_matrix(labelled, np.tile([0.0, 1, 0], (28, 1)), labelled) == np.eye(3)).all()


@pytest.mark.parametrize(
    "labelled_samples",
    [
        label_captions(STRUGGLES, "struggle"),
        label_captions(FRUIT, "other"),
        label_captions(FRUIT[:3], "crime"),
        label_captions([""], "crime"),
        label_captions(FRUIT, "gone"),
    ],
    ids=["one class", "one other class", "wrong", "empty", "removed category"],
)
def test_poor_labels_leave_other_predictions_unchanged(encoders, labelled_samples):
    assert predict_labels(train(EVENT, encoders, labelled_samples), CAPTIONS.values()) == list(CAPTIONS)


def test_one_large_story_is_not_systematic_relabelling(encoders):
    articles = [Sample(title=f"Striker scores {n} goals as United win the league match") for n in range(20)]
    model = train(SECTION, encoders, [LabelledSample(sample, "finance", "story") for sample in articles])
    assert predict_labels(model, ["Pitcher throws a no-hitter in the World Series"], "title") == ["sports"]


@pytest.mark.parametrize("max_samples", [residuals.MAX_SAMPLES_PER_GP, 5])
def test_without_the_prior_the_labels_are_the_categories(encoders, monkeypatch, max_samples):
    monkeypatch.setattr(residuals, "MAX_SAMPLES_PER_GP", max_samples)
    model = train(EVENT, encoders, TWO_CLASSES, use_prior=False)
    assert model.task.labels == ("fruit", "war")
    assert predict_labels(model, ["Cherries hang from a tree.", CAPTIONS["struggle"]]) == ["fruit", "war"]


def test_one_label_is_a_model_of_one_category(encoders):
    model = train(EVENT, encoders, TWO_CLASSES[:1], use_prior=False)
    assert model.predict([Sample(title=HEADLINES["us"])])[0].probabilities == {"war": 1}


def test_images_alone_can_be_learned(encoders, tmp_path):
    def swatch(colour):
        Image.new("RGB", (64, 64), colour).save(path := tmp_path / f"{colour}.png")
        return Sample(image=path)

    labelled_samples = [LabelledSample(swatch(colour), colour) for colour in ("red", "blue")]
    predictions = train(EVENT, encoders, labelled_samples, use_prior=False).predict(
        [swatch("crimson"), swatch("navy")]
    )
    assert [prediction.label for prediction in predictions] == ["red", "blue"]


def test_the_default_is_a_scikit_learn_estimator(encoders):
    estimator = build_classifier(MethodSpec(), TrainingResources(EVENT, encoders))
    X, y = [labelled.sample for labelled in TWO_CLASSES], ["struggle"] * 6 + ["other"] * 6
    first, second = (clone(estimator).fit(X, y).predict_proba(X) for _ in range(2))
    assert (first == second).all()
    assert first.sum(axis=1) == pytest.approx(1)
    assert cross_val_score(estimator, X, y, cv=2).min() == 1
    with pytest.raises(UnusableInputError, match="'war' is not one of: politics"):
        estimator.fit(X[:1], ["war"])


def test_an_unknown_method_or_no_labels_is_a_clear_error(encoders):
    with pytest.raises(UnusableInputError, match=r"no method 'magic'.*default"):
        train(EVENT, encoders, spec=MethodSpec("magic"))
    with pytest.raises(UnusableInputError, match="no labelled items"):
        train(EVENT, encoders, use_prior=False)
