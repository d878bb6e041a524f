import numpy as np
import pytest

from pipeline.annotate.default import vocabulary
from pipeline.annotate.default.keyworder import THRESHOLD, Correction, Keyworder
from pipeline.annotate.records import Relation, Wording
from pipeline.encoders import Encoders, unit
from tests.photographs import photograph, share

NAMES = "cat", "coffee", "rocket", "astronaut", "bricks"


@pytest.fixture(scope="module")
def vectors(encoders, tmp_path_factory):
    folder = tmp_path_factory.mktemp("photos")
    return dict(zip(NAMES, encoders.photos([photograph(folder, name) for name in NAMES]), strict=True))


def like(vector, count, seed=0):
    """Stand-ins for other photos of the same thing."""
    return unit(vector + np.random.default_rng(seed).normal(0, 0.01, (count, len(vector))).astype(np.float32))


def found(model, vector):
    return dict(model.keywords(vector[None])[0])


def test_the_first_night_has_sure_keywords_and_no_others(encoders, vectors):
    model = Keyworder(encoders)
    for name in NAMES[:4]:
        keywords = found(model, vectors[name])
        assert keywords.keys() & set(NAMES) == {name}
        assert list(keywords.values()) == sorted(keywords.values(), reverse=True)
        assert min(keywords.values()) >= THRESHOLD
    assert model.keywords(np.empty((0, 0))) == []


def test_a_caption_adds_weight_but_cannot_overrule_the_pixels(encoders, vectors):
    model = Keyworder(encoders)
    [keywords] = model.keywords(vectors["cat"][None], [Wording(("kitten", "tank", "sea"))])
    assert dict(keywords).keys() == found(model, vectors["cat"]).keys()
    assert dict(keywords)["cat"] > found(model, vectors["cat"])["cat"]


def test_regions_and_sure_relations_come_from_one_pass(encoders, tmp_path, monkeypatch):
    path = photograph(tmp_path, "cat", "coffee")
    claims = Relation("kitten", "above", "coffee"), Relation("kitten", "below", "coffee")
    [(_, regions)] = Keyworder(encoders).annotate([path], [Wording(("kitten", "coffee"), claims[:1])])
    assert share(regions, "cat", slice(14)) > 0.6
    assert share(regions, "cat", slice(14, None)) < 0.1
    assert regions.relations == (("cat", "above", "coffee"),)
    [(_, regions)] = Keyworder(encoders).annotate([path], [Wording(("kitten", "coffee"), claims[1:])])
    assert regions.relations == ()
    monkeypatch.setattr(Encoders, "_compute", None)
    assert encoders.photos([path]).shape == (1, 768)


def test_captions_teach_visible_words_only(encoders, vectors):
    said = {"bricks": ("brick", "inflation"), "coffee": ("espresso",), "astronaut": ("woman", "refugee")}
    seen = np.vstack([like(vectors[name], 12) for name in NAMES])
    wordings = [Wording((*said.get(name, ()), *["spoon"] * (n % 2))) for name in NAMES for n in range(12)]
    model = Keyworder(encoders, seen, wordings)
    assert set(model.words) - set(vocabulary.BUILT_IN) == {"brick", "espresso"}
    assert "brick" in found(model, vectors["bricks"])
    assert "brick" not in found(model, vectors["cat"])


def test_a_correction_settles_its_photo_and_moves_like_ones(encoders, vectors):
    corrections = [
        Correction(vectors["cat"], "cat", True),
        Correction(vectors["cat"], "Cats", False),
        Correction(vectors["rocket"], " Gantry  Cranes", True),
        Correction(vectors["coffee"], "spoon", True),
        Correction(vectors["coffee"], "unheard of", False),
    ]
    before, model = Keyworder(encoders), Keyworder(encoders, corrections=corrections)
    assert "cat" not in found(model, vectors["cat"])
    assert found(model, vectors["rocket"])["gantry crane"] == 1
    other_cat = like(vectors["cat"], 1)[0]
    assert found(model, other_cat).get("cat", 0) < found(before, other_cat)["cat"] - 0.3
    assert "spoon" in found(model, like(vectors["coffee"], 1)[0])
    assert "spoon" not in found(model, vectors["rocket"])


@pytest.mark.parametrize("word", ["eileen collins", "trump", "american", "christian", "immigrant"])
def test_who_someone_is_never_spreads_to_other_photos(encoders, vectors, word):
    model = Keyworder(encoders, corrections=[Correction(vectors["astronaut"], word, True)])
    assert vocabulary.as_keyword(word) in found(model, vectors["astronaut"])
    assert vocabulary.as_keyword(word) not in found(model, like(vectors["astronaut"], 1)[0])


def test_the_built_in_words_are_consistent():
    assert len(set(vocabulary.BUILT_IN)) == len(vocabulary.BUILT_IN)
    assert set(vocabulary.BUILT_IN) >= vocabulary.COMMON
    assert not any(map(vocabulary.is_barred, vocabulary.SYNONYMS))
    assert all(vocabulary.as_keyword(word.upper()) == word for word in vocabulary.BUILT_IN)
    assert vocabulary.as_keyword(" Fire  Trucks") == "fire engine"
