import pytest

from pipeline.annotate.classic import ESTIMATORS
from pipeline.annotate.records import CaptionTerms
from tests.pipeline.annotate.classic.scenes import PAIRS, top_two_words


@pytest.mark.parametrize("regions", ["segments", "grid"])
@pytest.mark.parametrize("descriptor", ["colour-texture", "dct"])
def test_each_kind_of_region_takes_each_descriptor(regions, descriptor, training, unseen):
    crm = ESTIMATORS["crm"](None, regions=regions, descriptor=descriptor).fit(*training)
    assert top_two_words(crm, unseen) == [set(pair) for pair in PAIRS[::3]]


@pytest.mark.parametrize(("name", "probability"), [("crm", 1 / 4), ("mbrm", 1)])
def test_a_long_caption_dilutes_multinomial_but_not_bernoulli_probabilities(name, probability, training):
    photos = [training[0][0], training[0][-1]]
    captions = [CaptionTerms(("a", "b", "c", "d")), CaptionTerms(("e",))]
    scores = ESTIMATORS[name](None, smoothing=0).fit(photos, captions).predict_proba(photos)
    assert scores[0] == pytest.approx([probability] * 4 + [0], abs=1e-3)
    assert scores[1] == pytest.approx([0] * 4 + [1], abs=1e-3)
