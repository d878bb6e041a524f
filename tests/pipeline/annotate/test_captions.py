import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.annotate.captions import parse_caption, parse_relation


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
    assert set(parse_caption(caption).words) == words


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
    assert list(parse_caption(caption).relations) == relations


def test_a_relation_stated_between_keywords():
    assert parse_relation("Polar bear  on top of sea ice") == ("polar bear", "on top of", "sea ice")
    assert parse_relation("above sea") is None


TOKENS = st.sampled_from(["the", "cat", "Boats", "on", "top", "of", "than", "(", ",", ".", "'s", "\n"])


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(TOKENS | st.text(max_size=4)).map(" ".join))
def test_relations_are_always_between_the_words(caption):
    terms = parse_caption(caption)
    assert all(terms.words)
    assert all({subject, object_} <= set(terms.words) for subject, _, object_ in terms.relations)
