import numpy as np
import pytest

from pipeline.annotate.default import vocabulary
from pipeline.annotate.default.predictor import THRESHOLD, KeywordPredictor
from pipeline.annotate.default.scoring import KeywordCorrection
from pipeline.annotate.records import CaptionTerms, Relation
from pipeline.encoders import Encoders, l2_normalize
from tests.photographs import photograph, share

NAMES = "cat", "coffee", "rocket", "astronaut", "bricks"


@pytest.fixture(scope="module")
def vectors(encoders, tmp_path_factory):
    folder = tmp_path_factory.mktemp("photos")
    return dict(zip(NAMES, encoders.photos([photograph(folder, name) for name in NAMES]), strict=True))


def similar_vectors(vector, count, seed=0):
    """Returns stand-ins for the vectors of other photos of the same thing."""
    return l2_normalize(
        vector + np.random.default_rng(seed).normal(0, 0.01, (count, len(vector))).astype(np.float32)
    )


def keywords_of(model, vector, *nouns):
    return dict(model.predict_keywords(vector[None], [CaptionTerms(nouns)])[0])


def test_with_no_training_only_confident_keywords_are_predicted(encoders, vectors):
    model = KeywordPredictor(encoders)
    for name in NAMES[:4]:
        keywords = keywords_of(model, vectors[name], "cosmonaut")
        also_shown = {"rocket"} if name == "astronaut" else set()  # a model of the shuttle stands beside her
        assert keywords.keys() & set(NAMES) - also_shown == {name}
        assert list(keywords.values()) == sorted(keywords.values(), reverse=True)
        assert min(keywords.values()) >= THRESHOLD
    assert model.predict_keywords(np.empty((0, 0))) == []


def test_a_caption_adds_weight_but_cannot_overrule_the_pixels(encoders, vectors):
    model = KeywordPredictor(encoders)
    [keywords] = model.predict_keywords(vectors["cat"][None], [CaptionTerms(("kitten", "tank", "sea"))])
    assert dict(keywords).keys() == keywords_of(model, vectors["cat"]).keys()
    assert dict(keywords)["cat"] > keywords_of(model, vectors["cat"])["cat"]


def test_a_role_needs_a_caption_or_a_correction(encoders, vectors):
    model, photo = KeywordPredictor(encoders), vectors["astronaut"]
    assert "astronaut" in keywords_of(model, photo, "astronaut")
    assert "astronaut" not in keywords_of(model, photo, "woman", "rocket")
    assert "astronaut" not in dict(model.predict_keywords(photo[None])[0])
    corrected = KeywordPredictor(encoders, corrections=[KeywordCorrection(photo, "astronaut", True)])
    assert keywords_of(corrected, photo)["astronaut"] == 1
    assert "astronaut" not in keywords_of(corrected, similar_vectors(photo, 1)[0])


def test_no_further_role_is_learned(encoders):
    words = ["policewoman", "teenager", "lifeguard", "paratrooper", "spoon"]
    assert vocabulary.filter_visible(words, encoders) == ["spoon"]


def test_a_keyword_that_is_nowhere_in_particular_has_no_region(encoders, tmp_path):
    path = photograph(tmp_path, "cat", "coffee")
    corrections = [KeywordCorrection(encoders.photos([path])[0], "tractor", True)]
    model = KeywordPredictor(encoders, corrections=corrections)
    [(keywords, regions)] = model.annotate([path], [CaptionTerms(("cat",))])
    assert "tractor" in dict(keywords)
    assert "tractor" not in regions.words
    assert "cat" in regions.words


def test_regions_and_confident_relations_come_from_one_pass(encoders, tmp_path, monkeypatch):
    path = photograph(tmp_path, "cat", "coffee")
    relations = Relation("kitten", "above", "coffee"), Relation("kitten", "below", "coffee")
    [(_, regions)] = KeywordPredictor(encoders).annotate(
        [path], [CaptionTerms(("kitten", "coffee"), relations[:1])]
    )
    assert share(regions, "cat", slice(14)) > 0.6
    assert share(regions, "cat", slice(14, None)) < 0.1
    assert regions.relations == (("cat", "above", "coffee"),)
    [(_, regions)] = KeywordPredictor(encoders).annotate(
        [path], [CaptionTerms(("kitten", "coffee"), relations[1:])]
    )
    assert regions.relations == ()
    monkeypatch.setattr(Encoders, "run_model", None)
    assert encoders.photos([path]).shape == (1, 768)


def test_only_visible_words_are_learned_from_captions(encoders, vectors):
    words = {"bricks": ("brick", "inflation"), "coffee": ("espresso",), "astronaut": ("woman", "refugee")}
    captioned = np.vstack([similar_vectors(vectors[name], 12) for name in NAMES])
    captions = [
        CaptionTerms((*words.get(name, ()), *["spoon"] * (n % 2))) for name in NAMES for n in range(12)
    ]
    model = KeywordPredictor(encoders, captioned, captions)
    assert set(model.words) - set(vocabulary.BUILT_IN) == {"brick", "espresso"}
    assert "brick" in keywords_of(model, vectors["bricks"])
    assert "brick" not in keywords_of(model, vectors["cat"])


def test_a_word_in_every_caption_is_not_learned(encoders, vectors):
    model = KeywordPredictor(
        encoders, similar_vectors(vectors["bricks"], 60), [CaptionTerms(("brick",))] * 60
    )
    assert "brick" not in model.words


def test_a_correction_decides_its_photo_and_shifts_similar_ones(encoders, vectors):
    corrections = [
        KeywordCorrection(vectors["cat"], "cat", True),
        KeywordCorrection(vectors["cat"], "Cats", False),
        KeywordCorrection(vectors["rocket"], " Gantry  Cranes", True),
        KeywordCorrection(vectors["coffee"], "spoon", True),
        KeywordCorrection(vectors["coffee"], "unheard of", False),
    ]
    before, model = KeywordPredictor(encoders), KeywordPredictor(encoders, corrections=corrections)
    assert "cat" not in keywords_of(model, vectors["cat"])
    assert keywords_of(model, vectors["rocket"])["gantry crane"] == 1
    other_cat = similar_vectors(vectors["cat"], 1)[0]
    assert keywords_of(model, other_cat).get("cat", 0) < keywords_of(before, other_cat)["cat"] - 0.3
    assert "spoon" in keywords_of(model, similar_vectors(vectors["coffee"], 1)[0])
    assert "spoon" not in keywords_of(model, vectors["rocket"])


@pytest.mark.parametrize("word", ["eileen collins", "trump", "american", "christian", "immigrant"])
def test_identity_words_never_spread_to_other_photos(encoders, vectors, word):
    model = KeywordPredictor(encoders, corrections=[KeywordCorrection(vectors["astronaut"], word, True)])
    assert vocabulary.normalize_keyword(word) in keywords_of(model, vectors["astronaut"])
    assert vocabulary.normalize_keyword(word) not in keywords_of(
        model, similar_vectors(vectors["astronaut"], 1)[0]
    )


def test_the_built_in_words_are_consistent():
    assert len(set(vocabulary.BUILT_IN)) == len(vocabulary.BUILT_IN)
    assert set(vocabulary.BUILT_IN) >= vocabulary.COMMON
    assert not any(map(vocabulary.is_blocked, vocabulary.SYNONYMS))
    assert all(vocabulary.normalize_keyword(word.upper()) == word for word in vocabulary.BUILT_IN)
    assert vocabulary.normalize_keyword(" Fire  Trucks") == "fire engine"
