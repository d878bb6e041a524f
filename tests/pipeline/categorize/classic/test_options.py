import subprocess
import sys
from dataclasses import replace
from random import Random

import pytest

from pipeline.categorize.classic import METHODS, registry
from pipeline.categorize.methods import Resources
from pipeline.categorize.records import Item
from pipeline.errors import UnusableInputError
from tests.pipeline.categorize.classic.samples import TASK, captioned, make


@pytest.mark.parametrize(
    ("method", "options", "message"),
    [
        ("bins", {"combo": 3}, "0, 1 or 2"),
        ("bins", {"kombo": 1}, "Choose from: combo, unlabelled, beta"),
        ("bins", {"context": 1}, "no option 'context'"),
        ("rocchio", {"cost": 1}, "It has none"),
        ("svm", {"features": "pixels"}, r"'visual' or 'ngrams\+visual'"),
        ("svm", {"cost": float("inf")}, "finite"),
        ("knn", {"neighbours": 0}, "greater than 0, or should be 'auto'"),
        ("rules", {"fallback": "oracle"}, "Choose from: rocchio, naive-bayes"),
        ("rules", {"share": 90}, "less than 1"),
        ("rules", {"struck": "police"}, "struck cannot be 'police'"),
    ],
)
def test_a_wrong_option_is_told_what_is_allowed(method, options, message):
    with pytest.raises(UnusableInputError, match=message):
        make(method, **options)


def test_no_labels_is_a_clear_error():
    with pytest.raises(UnusableInputError, match="'event' has no labelled items"):
        make("bins").fit([], [])


def test_a_wrapper_can_name_a_method_from_elsewhere(photos):
    wrapper = registry({"theirs": METHODS["knn"]})["density"](Resources(TASK, None))
    assert wrapper.set_params(scorer="theirs").fit(*photos).score(*photos) == 1


def test_the_registry_loads_no_tagger():
    code = "import sys, pipeline.categorize.classic; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"textblob", "nltk", "simplemma", "skimage"} & set(loaded.split())


def test_a_caption_outweighs_the_article_for_a_photo_but_not_for_a_story(photos):
    item = Item(caption="Senators wait.", text="Rescuers search the rubble and wreckage of the earthquake.")
    photo, story = (make("bins", task=replace(TASK, subject=s)).fit(*photos) for s in ("photo", "story"))
    assert photo.predict([item, replace(item, caption="")]).tolist() == ["politics", "disaster"]
    assert story.predict([item]).tolist() == ["disaster"]


@pytest.mark.parametrize("method", ["rocchio", "naive-bayes", "bins"])
def test_the_deciding_words_are_given_as_the_item_spells_them(method, photos):
    told = make(method).fit(*photos).explain(captioned("The rescuer and the senator saw floods.", "Hello"))
    assert [set(words) for words in told] == [{"rescuer", "floods"}, set()]


@pytest.mark.parametrize("method", ["rocchio", "svm", "bins", "density", "color"])
def test_confidence_is_high_only_where_the_labels_mean_something(method, photos):
    items, labels = photos
    senseless = Random(0).sample(labels, len(labels))
    high, low = (
        make(method).fit(items[3:], y[3:]).predict_proba(items[:3]).max(axis=1).mean()
        for y in (labels, senseless)
    )
    assert low < 0.6 < high
