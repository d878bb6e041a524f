import numpy as np
import pytest
from PIL import Image
from sklearn.base import clone

from pipeline.annotate.classic import ESTIMATORS
from pipeline.annotate.records import CaptionTerms, Relation
from pipeline.errors import UnusableInputError
from tests.pipeline.annotate.classic.scenes import (
    PAIRS,
    count_correct_words,
    draw_photos,
    names_of_halves,
    top_two_words,
)

pytestmark = pytest.mark.filterwarnings("error")
every_method = pytest.mark.parametrize("name", ESTIMATORS)


class CachedPatches:
    """Holds the real encoder's patches, so that each photo is encoded once."""

    def __init__(self, encoders, photos):
        self._patches = dict(zip(photos, encoders.patches(photos), strict=True))

    def patches(self, photos):
        return map(self._patches.get, photos)


@pytest.fixture(scope="module")
def siglip(encoders, training, unseen):
    return CachedPatches(encoders, training[0][:12] + unseen)


@pytest.fixture(scope="module")
def degenerate(tmp_path_factory):
    folder = tmp_path_factory.mktemp("odd")
    Image.new("L", (1, 1), 128).save(folder / "dot.png")
    Image.new("RGB", (3, 400)).save(folder / "black.png")
    Image.linear_gradient("L").save(folder / "grey.jpg")
    return [folder / name for name in ("dot.png", "black.png", "grey.jpg")]


@every_method
def test_finds_the_words_of_new_photos_and_their_regions(name, training, unseen):
    annotator = ESTIMATORS[name](None, **({"blobs": 8} if name == "co-occurrence" else {})).fit(*training)
    assert top_two_words(annotator, unseen) == [set(pair) for pair in PAIRS[::3]]
    for named, pair in zip(annotator.name_regions(unseen), PAIRS[::3], strict=True):
        if name in ("aspect", "mom-lda"):  # Within one cluster, nothing tells its two words apart.
            assert set(names_of_halves(named)) <= set(pair)
        else:
            assert names_of_halves(named) == pair


@every_method
def test_learns_from_siglip_patches(name, siglip, training, unseen):
    annotator = ESTIMATORS[name](siglip).set_params(features="siglip").fit(*(part[:12] for part in training))
    assert count_correct_words(annotator, unseen) >= 7
    assert all(set(named.words) <= set(annotator.words_) for named in annotator.name_regions(unseen))


@every_method
def test_a_clone_gives_the_same_answers_and_reports_progress(name, training, unseen):
    reports = []
    annotator = ESTIMATORS[name](None, lambda *report: reports.append(report))
    few = [part[:5] for part in training]
    first, second = (estimator.fit(*few).predict_proba(unseen) for estimator in (annotator, clone(annotator)))
    assert np.array_equal(first, second)
    assert reports[-1] == ("Annotating photos", 4, 4)


@every_method
@pytest.mark.parametrize("words", [[("fog",)], [("fog", "fog"), ("fog",)], [("fog",), (), ("dusk", "fog")]])
def test_fits_a_few_blank_or_tiny_photos(name, words, degenerate):
    captions = [CaptionTerms(caption_words, (Relation("fog", "above", "dusk"),)) for caption_words in words]
    annotator = ESTIMATORS[name](None).fit(degenerate[: len(words)], captions)
    scores = annotator.predict_proba(degenerate)
    assert scores.shape == (3, len(annotator.words_))
    assert ((scores >= 0) & (scores <= 1)).all()
    assert annotator.words_[scores[0].argmax()] == "fog"
    for named in annotator.name_regions(degenerate):
        assert named.mask.dtype == np.uint8
        assert named.mask.max() == len(named.words) - 1
    assert annotator.predict_proba([]).shape == (0, len(annotator.words_))


def test_keeps_only_the_commonest_words(training):
    photos = training[0][:3]
    captions = [CaptionTerms(("sky", "haze")), CaptionTerms(("sky",)), CaptionTerms(("moss",))]
    assert list(ESTIMATORS["crm"](None, vocabulary=1).fit(photos, captions).words_) == ["sky"]


def test_a_changed_file_is_read_again(tmp_path, training):
    annotator = ESTIMATORS["mbrm"](None).fit(*training)
    for pair in PAIRS[0], PAIRS[-1]:
        assert top_two_words(annotator, draw_photos(tmp_path, [pair])[0]) == [set(pair)]


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("crm", {"features": "sift"}, "'classic' or 'siglip'"),
        ("mbrm", {"regions": "blobs"}, "'segments' or 'grid'"),
        ("aspect", {"emission": "D"}, "'independent', 'linked' or 'paired'"),
        ("translation", {"blobs": 0}, "greater than 0"),
        ("mix-hier", {"encoders": "other"}, "Choose from: features, vocabulary, photo_components"),
    ],
)
def test_an_invalid_option_error_lists_what_is_allowed(name, options, message):
    with pytest.raises(UnusableInputError, match=message):
        ESTIMATORS[name](None).set_params(**options)


def test_an_unusable_training_set_error_gives_the_reason(tmp_path, training):
    annotator = ESTIMATORS["translation"](None)
    with pytest.raises(UnusableInputError, match="No photo has a keyword"):
        annotator.fit(training[0][:1], [CaptionTerms(())])
    with pytest.raises(UnusableInputError, match="2 photos, but words for 1"):
        annotator.fit(training[0][:2], training[1][:1])
    with pytest.raises(UnusableInputError, match=r"gone\.jpg is not a readable image"):
        annotator.fit([tmp_path / "gone.jpg"], training[1][:1])
