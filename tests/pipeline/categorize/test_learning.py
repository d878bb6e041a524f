import numpy as np
import pytest
from PIL import Image
from sklearn.base import clone
from sklearn.model_selection import cross_val_score

from pipeline.categorize.default import correction, kernel
from pipeline.categorize.default.batch import Batch
from pipeline.categorize.default.conventions import conventions
from pipeline.categorize.methods import Resources, build
from pipeline.categorize.records import Example, Item, Recipe
from pipeline.categorize.taxonomy import EVENT, SECTION
from pipeline.categorize.training import train
from pipeline.encoders import Encoders
from pipeline.errors import UnusableInputError
from tests.pipeline.categorize.samples import CAPTIONS, HEADLINES, STRUGGLES, filed, labels_of

FRUIT = [
    f"{fruit} ripen in the orchard." for fruit in ("Apples", "Pears", "Plums", "Peaches", "Figs", "Limes")
]
TWO_KINDS = filed(STRUGGLES[:6], "war") + filed(FRUIT, "fruit")


def test_an_editors_convention_wins(encoders):
    model = train(EVENT, encoders, filed(STRUGGLES, "politics"))
    assert labels_of(model, CAPTIONS.values()) == [
        label.replace("struggle", "politics") for label in CAPTIONS
    ]


@pytest.mark.parametrize(("belief", "labels"), [(0.6, [0, 1]), (0.99, [0, 0])])
def test_leverage_tips_a_doubtful_item_and_spares_a_sure_one(encoders, belief, labels):
    labelled, other = (Batch([Item(caption=text)], EVENT, encoders) for text in (FRUIT[0], STRUGGLES[0]))
    predicted, target = np.array([[belief, 1 - belief]]), np.array([[0.0, 1]])
    corrections = (correction.Correction(labelled, predicted, target, 0.4, 1, pull) for pull in (0, 6))
    assert [found.revise(other, predicted).argmax() for found in corrections] == labels


def test_common_ngrams_count_the_same_in_dense_columns(encoders, monkeypatch):
    batch = Batch([Item(caption=text) for text in STRUGGLES + FRUIT], EVENT, encoders)
    sparse = kernel.Kernel(batch)(batch)
    monkeypatch.setattr(kernel, "COMMON", 3)
    assert kernel.Kernel(batch)(batch) == pytest.approx(sparse, abs=1e-5)


def test_only_short_texts_get_a_second_reading(encoders):
    items = [Item(title=FRUIT[0]), Item(caption=FRUIT[1]), Item(text=" ".join(FRUIT * 5)), Item()]
    batch = Batch(items, SECTION, encoders)
    added = kernel.Kernel(batch, reads_twice=True)(batch) - kernel.Kernel(batch)(batch)
    assert added.diagonal() == pytest.approx([1, 1, 0, 0], abs=0.01)
    assert not Batch(items, SECTION, Encoders(image=None)).second_reading.present.any()


def test_corrections_of_doubtful_items_are_no_convention():
    predicted = np.array([[0.6, 0.3, 0.1]] * 20 + [[0.95, 0.03, 0.02]] * 8)
    assert (conventions(predicted, np.tile([0.0, 1, 0], (28, 1))) == np.eye(3)).all()


@pytest.mark.parametrize(
    "examples",
    [
        filed(STRUGGLES, "struggle"),
        filed(FRUIT, "other"),
        filed(FRUIT[:3], "crime"),
        filed([""], "crime"),
        filed(FRUIT, "gone"),
    ],
    ids=["one class", "one other class", "wrong", "empty", "removed category"],
)
def test_poor_labels_wreck_nothing(encoders, examples):
    assert labels_of(train(EVENT, encoders, examples), CAPTIONS.values()) == list(CAPTIONS)


def test_a_large_story_is_one_decision_and_no_convention(encoders):
    articles = [Item(title=f"Striker scores {n} goals as United win the league match") for n in range(20)]
    model = train(SECTION, encoders, [Example(item, "finance", "story") for item in articles])
    assert labels_of(model, ["Pitcher throws a no-hitter in the World Series"], "title") == ["sports"]


@pytest.mark.parametrize("most_rows", [correction.MOST_ROWS, 5])
def test_without_shipped_texts_the_labels_are_the_categories(encoders, monkeypatch, most_rows):
    monkeypatch.setattr(correction, "MOST_ROWS", most_rows)
    model = train(EVENT, encoders, TWO_KINDS, shipped=False)
    assert model.task.labels == ("fruit", "war")
    assert labels_of(model, ["Cherries hang from a tree.", CAPTIONS["struggle"]]) == ["fruit", "war"]


def test_one_label_is_a_model_of_one_category(encoders):
    model = train(EVENT, encoders, TWO_KINDS[:1], shipped=False)
    assert model.predict([Item(title=HEADLINES["us"])])[0].probabilities == {"war": 1}


def test_pictures_alone_can_be_learned(encoders, tmp_path):
    def swatch(colour):
        Image.new("RGB", (64, 64), colour).save(path := tmp_path / f"{colour}.png")
        return Item(image=path)

    examples = [Example(swatch(colour), colour) for colour in ("red", "blue")]
    predictions = train(EVENT, encoders, examples, shipped=False).predict([swatch("crimson"), swatch("navy")])
    assert [prediction.label for prediction in predictions] == ["red", "blue"]


def test_the_default_is_a_scikit_learn_estimator(encoders):
    estimator = build(Recipe(), Resources(EVENT, encoders))
    X, y = [example.item for example in TWO_KINDS], ["struggle"] * 6 + ["other"] * 6
    first, second = (clone(estimator).fit(X, y).predict_proba(X) for _ in range(2))
    assert (first == second).all()
    assert first.sum(axis=1) == pytest.approx(1)
    assert cross_val_score(estimator, X, y, cv=2).min() == 1
    with pytest.raises(UnusableInputError, match="'war' is not one of: politics"):
        estimator.fit(X[:1], ["war"])


def test_what_cannot_be_trained_is_explained(encoders):
    with pytest.raises(UnusableInputError, match=r"no method 'magic'.*default"):
        train(EVENT, encoders, recipe=Recipe("magic"))
    with pytest.raises(UnusableInputError, match="no labelled items"):
        train(EVENT, encoders, shipped=False)
