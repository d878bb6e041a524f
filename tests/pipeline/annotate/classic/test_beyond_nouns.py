from itertools import product

import numpy as np
import pytest

from pipeline.annotate.classic.beliefs import beliefs
from pipeline.annotate.classic.beyond_nouns import BeyondNouns
from pipeline.annotate.classic.translation import Translation
from pipeline.annotate.records import Relation, Wording
from tests.pipeline.annotate.classic.scenes import PAIRS, album, halves


@pytest.fixture(scope="module")
def kites(tmp_path_factory):
    return album(tmp_path_factory.mktemp("kites"), [("kite", "road")] * 9)[0]


def saying(relation):
    return [Wording(("kite", "road"), (relation,))] * 8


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
        method(None).fit(kites[1:], saying(relation)).name_regions(kites[:1])[0]
        for method in (Translation, BeyondNouns)
    )
    assert len(set(halves(plain))) == 1
    assert halves(related) == ("kite", "road")


def test_learns_a_new_relation_from_the_nouns_that_it_knows(kites, training):
    photos = training[0]
    wordings = [Wording(pair, (Relation(pair[1], "unter", pair[0]),)) for pair in PAIRS * 2]
    model = BeyondNouns(None).fit(photos + kites[1:], wordings + saying(Relation("road", "unter", "kite")))
    assert halves(model.name_regions(kites[:1])[0]) == ("kite", "road")


def test_tells_a_relation_only_where_the_photo_bears_it_out(kites, tmp_path):
    above = Relation("kite", "above", "road")
    model = BeyondNouns(None).fit(kites[1:], saying(above))
    usual, upturned = model.name_regions([kites[0], *album(tmp_path, [("road", "kite")])[0]])
    assert (usual.relations, upturned.relations) == ((above,), ())


def test_beliefs_along_a_chain_are_the_exact_marginals():
    random = np.random.default_rng(0)
    evidence, edges = random.normal(size=(3, 2)), np.ones((3, 3, 2, 2))
    for node in 0, 1:
        edges[node, node + 1] = random.uniform(0.1, 3, (2, 2))
        edges[node + 1, node] = edges[node, node + 1].T
    joint = np.zeros((2, 2, 2))
    for a, b, c in product(range(2), repeat=3):
        joint[a, b, c] = np.exp(evidence[range(3), [a, b, c]].sum()) * edges[0, 1, a, b] * edges[1, 2, b, c]
    exact = np.array([joint.sum(axis=others) for others in ((1, 2), (0, 2), (0, 1))]) / joint.sum()
    assert beliefs(evidence, edges) == pytest.approx(exact, abs=0.01)
