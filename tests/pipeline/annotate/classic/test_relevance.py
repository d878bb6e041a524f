import pytest

from pipeline.annotate.classic import ESTIMATORS
from pipeline.annotate.records import Wording
from tests.pipeline.annotate.classic.scenes import PAIRS, best_two


@pytest.mark.parametrize("regions", ["segments", "grid"])
@pytest.mark.parametrize("descriptor", ["colour-texture", "dct"])
def test_each_kind_of_region_takes_each_descriptor(regions, descriptor, training, unseen):
    crm = ESTIMATORS["crm"](None, regions=regions, descriptor=descriptor).fit(*training)
    assert best_two(crm, unseen) == [set(pair) for pair in PAIRS[::3]]


@pytest.mark.parametrize(("name", "chance"), [("crm", 1 / 4), ("mbrm", 1)])
def test_a_long_caption_thins_a_multinomial_but_not_bernoullis(name, chance, training):
    photos = [training[0][0], training[0][-1]]
    wordings = [Wording(("a", "b", "c", "d")), Wording(("e",))]
    scores = ESTIMATORS[name](None, smoothing=0).fit(photos, wordings).predict_proba(photos)
    assert scores[0] == pytest.approx([chance] * 4 + [0], abs=1e-3)
    assert scores[1] == pytest.approx([0] * 4 + [1], abs=1e-3)
