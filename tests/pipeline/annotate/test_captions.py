import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.annotate.captions import stated, wording


@pytest.mark.parametrize(
    ("caption", "words"),
    [
        ("Smoke rises above the harbour in Port Maren on Monday.", {"smoke", "harbour"}),
        ("Firefighters work on roofs (Photo: Ann Lee/Wire).", {"firefighter", "roof"}),
        ("Children watch two police cars.", {"child", "police car"}),
        ("A truck with a water cannon.", {"truck", "water", "water cannon", "cannon"}),
        ("A mountain village.", {"mountain", "mountain village", "village"}),
        ("Bush speaks in Paris, Texas.", set()),
        ("Refugees leave a mosque by bus.", {"bus"}),
        ("A file photo of the economy.", set()),
        ("", set()),
    ],
)
def test_words_are_the_common_nouns(caption, words):
    assert set(wording(caption).words) == words


@pytest.mark.parametrize(
    ("caption", "relations"),
    [
        ("Smoke rises above the old harbour.", [("smoke", "above", "harbour")]),
        ("A cat sits on top of a car.", [("cat", "on top of", "car")]),
        ("A soldier stands in front of a tank.", [("tank", "behind", "soldier")]),
        ("The ship is much bigger than the boats.", [("ship", "larger", "boat")]),
        ("The sea is darker than the sky.", [("sky", "brighter", "sea")]),
        ("A dog to the left of a tree.", [("dog", "left", "tree")]),
        ("The dog is not on the boat.", []),
        ("A dog barks. Above, a bird.", []),
        ("A dog in Oslo near a tree.", []),
    ],
)
def test_relations_come_from_prepositions_and_comparatives(caption, relations):
    assert list(wording(caption).relations) == relations


def test_a_relation_stated_between_keywords():
    assert stated("Polar bear  on top of sea ice") == ("polar bear", "on top of", "sea ice")
    assert stated("above sea") is None


PIECES = st.sampled_from(["the", "cat", "Boats", "on", "top", "of", "than", "(", ",", ".", "'s", "\n"])


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(PIECES | st.text(max_size=4)).map(" ".join))
def test_relations_are_always_between_the_words(caption):
    said = wording(caption)
    assert all(said.words)
    assert all({subject, other} <= set(said.words) for subject, _, other in said.relations)
