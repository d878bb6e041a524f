from itertools import product

import numpy as np
import pytest

from pipeline.annotate.classic.beyond_nouns import BeyondNouns, propagate_beliefs
from pipeline.annotate.classic.translation import Translation
from pipeline.annotate.records import CaptionTerms, Relation
from tests.pipeline.annotate.classic.scenes import PAIRS, draw_photos, names_of_halves


@pytest.fixture(scope="module")
def kites(tmp_path_factory):
    return draw_photos(tmp_path_factory.mktemp("kites"), [("kite", "road")] * 9)[0]


def captions_with(relation):
    return [CaptionTerms(("kite", "road"), (relation,))] * 8


@pytest.mark.parametrize(
    "relation",
    [
        Relation("kite", "above", "road"),
        Relation("road", "below", "kite"),
        Relation("kite", "brighter", "road"),
    ],
)
def test_separates_two_nouns_that_always_occur_together(relation, kites):
    plain, related = (
        method(None).fit(kites[1:], captions_with(relation)).name_regions(kites[:1])[0]
        for method in (Translation, BeyondNouns)
    )
    assert len(set(names_of_halves(plain))) == 1
    assert names_of_halves(related) == ("kite", "road")


def test_learns_a_new_relation_from_the_nouns_that_it_knows(kites, training):
    photos = training[0]
    captions = [CaptionTerms(pair, (Relation(pair[1], "unter", pair[0]),)) for pair in PAIRS * 2]
    model = BeyondNouns(None).fit(
        photos + kites[1:], captions + captions_with(Relation("road", "unter", "kite"))
    )
    assert names_of_halves(model.name_regions(kites[:1])[0]) == ("kite", "road")


def test_predicts_a_relation_only_if_the_photo_supports_it(kites, tmp_path):
    above = Relation("kite", "above", "road")
    model = BeyondNouns(None).fit(kites[1:], captions_with(above))
    usual, upside_down = model.name_regions([kites[0], *draw_photos(tmp_path, [("road", "kite")])[0]])
    assert (usual.relations, upside_down.relations) == ((above,), ())


def test_belief_propagation_is_exact_on_a_chain():
    rng = np.random.default_rng(0)
    evidence, edges = rng.normal(size=(3, 2)), np.ones((3, 3, 2, 2))
    for node in 0, 1:
        edges[node, node + 1] = rng.uniform(0.1, 3, (2, 2))
        edges[node + 1, node] = edges[node, node + 1].T
    joint = np.zeros((2, 2, 2))
    for a, b, c in product(range(2), repeat=3):
        joint[a, b, c] = np.exp(evidence[range(3), [a, b, c]].sum()) * edges[0, 1, a, b] * edges[1, 2, b, c]
    exact = np.array([joint.sum(axis=others) for others in ((1, 2), (0, 2), (0, 1))]) / joint.sum()
    assert propagate_beliefs(evidence, edges) == pytest.approx(exact, abs=0.01)
