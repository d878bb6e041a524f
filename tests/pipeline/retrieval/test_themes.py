import numpy as np

from pipeline.annotate.records import Keyword
from pipeline.encoders import l2_normalize
from pipeline.retrieval.themes import find_themes

SUBJECTS = [0] * 12 + [1] * 8 + [2] * 6 + [3]


def vectors(subjects, seed):
    random = np.random.default_rng(seed)
    return l2_normalize(
        (random.normal(size=(4, 200))[subjects] + random.normal(size=(len(subjects), 200))).astype(np.float32)
    )


def keywords(*words):
    return [[Keyword(word, 0.9) for word in words[subject].split()] for subject in SUBJECTS]


def test_themes_are_named_by_what_sets_them_apart():
    captions = vectors(SUBJECTS, 1) * (np.arange(len(SUBJECTS)) % 4 > 0)[:, None]
    found = find_themes(vectors(SUBJECTS, 0), captions, keywords("sky fire", "sky boat", "", "cat"))
    assert [(theme.name, sorted(theme.photos)) for theme in found] == [
        ("Fire, sky", list(range(12))),
        ("Boat, sky", list(range(12, 20))),
    ]


def test_words_group_photos_that_look_unalike():
    found = find_themes(
        vectors([0] * len(SUBJECTS), 0), vectors(SUBJECTS, 1), keywords("fire", "boat", "flag", "")
    )
    assert [(theme.name, len(theme.photos)) for theme in found] == [("Fire", 12), ("Boat", 8), ("Flag", 6)]


def test_each_word_of_a_name_fits_most_of_the_photos():
    words = keywords("fire", "", "", "")
    for row in (*range(6), *range(12, 16)):  # half of the first subject's photos, and of the second's
        words[row].append(Keyword("soldier", 0.9))
    words[11] = []
    alike = np.eye(4, dtype=np.float32)[SUBJECTS]
    found = find_themes(alike, alike, words)
    assert [(theme.name, sorted(theme.photos)) for theme in found] == [("Fire", list(range(12)))]


def test_no_photos_or_no_keywords_give_no_themes():
    assert find_themes(np.empty((0, 0)), None, []) == []
    assert find_themes(vectors(SUBJECTS, 0), None, keywords("", "", "", "")) == []
