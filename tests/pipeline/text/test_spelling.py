import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.text.spelling import spelling_key
from pipeline.text.tokens import split_words


@pytest.mark.parametrize("pair", [("Bitcoin", "биткоин"), ("Félix", "Феликс"), ("Taliban", "Талибан")])
def test_spellings_of_one_name_share_a_key(pair):
    assert spelling_key(pair[0]) == spelling_key(pair[1])


@pytest.mark.parametrize("pair", [("Leeds", "Leds"), ("1200300", "1200301"), ("地震", "地阵")])
def test_different_words_keep_different_keys(pair):
    assert spelling_key(pair[0]) != spelling_key(pair[1])


def test_a_figure_is_one_word_whatever_its_separators():
    assert split_words("Up 1,250.5 or 1.250,5, by May.") == ["Up", "12505", "or", "12505", "by", "May"]


@settings(derandomize=True, max_examples=50)
@given(st.text())
def test_every_word_has_a_key(text):
    assert all(map(spelling_key, split_words(text)))
