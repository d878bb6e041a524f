import subprocess
import sys
from dataclasses import replace
from random import Random

import pytest

from pipeline.classify.records import MethodSpec, Sample
from pipeline.classify.registry import TrainingResources, build_classifier
from pipeline.errors import UnusableInputError
from tests.pipeline.classify.classic.samples import TASK, caption_samples, make_classifier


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
        ("rules", {"fallback": "oracle"}, "Choose from: default, rocchio, naive-bayes"),
        ("rules", {"share": 90}, "less than 1"),
        ("rules", {"struck": "police"}, "struck cannot be 'police'"),
    ],
)
def test_the_error_for_a_wrong_option_says_what_is_allowed(method, options, message):
    with pytest.raises(UnusableInputError, match=message):
        make_classifier(method, **options)


def test_no_labels_is_a_clear_error():
    with pytest.raises(UnusableInputError, match="'event' has no labelled items"):
        make_classifier("bins").fit([], [])


def test_a_wrapper_can_name_the_default_method(encoders, photos):
    wrapper = build_classifier(
        MethodSpec("density", {"scorer": "default"}), TrainingResources(TASK, encoders)
    )
    assert wrapper.fit(*photos).score(*photos) == 1


def test_the_registry_loads_no_tagger():
    code = "import sys, pipeline.classify.registry; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"textblob", "nltk", "simplemma", "skimage"} & set(loaded.split())


def test_a_caption_outweighs_the_article_for_a_photo_but_not_for_a_story(photos):
    sample = Sample(
        caption="Senators wait.", text="Rescuers search the rubble and wreckage of the earthquake."
    )
    photo, story = (
        make_classifier("bins", task=replace(TASK, subject=s)).fit(*photos) for s in ("photo", "story")
    )
    assert photo.predict([sample, replace(sample, caption="")]).tolist() == ["politics", "disaster"]
    assert story.predict([sample]).tolist() == ["disaster"]


@pytest.mark.parametrize("method", ["rocchio", "naive-bayes", "bins"])
def test_the_deciding_words_are_given_as_the_sample_spells_them(method, photos):
    evidence = (
        make_classifier(method)
        .fit(*photos)
        .explain(caption_samples("The rescuer and the senator saw floods.", "Hello"))
    )
    assert [set(words) for words in evidence] == [{"rescuer", "floods"}, set()]


@pytest.mark.parametrize("method", ["rocchio", "svm", "bins", "density", "color"])
def test_confidence_is_low_if_the_labels_are_shuffled(method, photos):
    samples, labels = photos
    shuffled = Random(0).sample(labels, len(labels))
    high, low = (
        make_classifier(method).fit(samples[3:], y[3:]).predict_proba(samples[:3]).max(axis=1).mean()
        for y in (labels, shuffled)
    )
    assert low < 0.6 < high
