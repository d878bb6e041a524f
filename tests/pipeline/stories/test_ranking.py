from dataclasses import replace
from datetime import timedelta

import pytest

from pipeline.stories import StoryArticle, count_independent_outlets
from pipeline.stories.ranking import RankedArticle, RankedStory, rank
from tests.pipeline.stories.samples import FERRY, NOON, days_later


def story(title, outlets="A", hours=1, **fields):
    published = NOON - timedelta(hours=hours)
    return RankedStory([RankedArticle(title, o, published, "en", **fields) for o in outlets], len(outlets))


def order(*stories):
    return rank(stories, NOON)


def test_an_outlet_counts_once():
    assert count_independent_outlets(FERRY) == 3
    assert count_independent_outlets([replace(article, outlet="Gazette") for article in FERRY]) == 1
    assert count_independent_outlets([replace(article, outlet="") for article in FERRY]) == 3
    assert count_independent_outlets([]) == 0


def test_retitled_trimmed_or_extended_wire_copy_counts_once():
    wire = FERRY[0]
    trimmed = replace(wire, outlet="A", title="Ship stuck", text=wire.text.rpartition("\n")[0])
    extended = replace(wire, outlet="B", text=f"SKARVIK (Wire) - {wire.text} Our reporter saw two tugs.")
    assert count_independent_outlets([*days_later([trimmed, extended], 1), wire, FERRY[1]]) == 2


def test_articles_without_text_are_copies_if_their_headlines_are():
    titles = {"A": "Ferry runs aground", "B": "Ferry Runs Aground", "C": "Passengers rescued"}
    assert (
        count_independent_outlets([StoryArticle(title, "", outlet=name) for name, title in titles.items()])
        == 2
    )


def test_within_a_day_more_outlets_beat_a_later_hour():
    assert order(story("Rates", "ABC", 14), story("Cup", "DEF", 1), story("Ferry", "GHIJK", 14)) == [2, 1, 0]


def test_yesterdays_top_story_falls_unless_it_has_several_new_articles():
    seen = story("Ferry", "ABCDEFGHIJKLMNOPQRST", 34, is_new=False).articles

    def with_new(outlets):
        return RankedStory([*seen, *story("Ferry", outlets, 10).articles], 20)

    assert order(with_new("A"), story("Cup", "WXYZ", 10)) == [1, 0]
    assert order(story("Cup", "WXYZ", 10), with_new("ABCD")) == [1, 0]


@pytest.mark.parametrize(
    ("worse", "better"),
    [({}, {"position": 0}), ({"position": 40}, {}), ({}, {"weight": 1.5}), ({"is_opinion": True}, {})],
)
def test_placement_weight_and_genre_outweigh_a_few_hours(worse, better):
    assert order(story("Rates", "A", 1, **worse), story("Cup", "B", 6, **better)) == [1, 0]


def test_copies_share_a_vote():
    assert order(replace(story("Rates", "ABCD"), independent_outlets=1), story("Cup", "EF")) == [1, 0]


def test_a_subject_counts_only_if_other_outlets_cover_it():
    def lead(outlet):
        return order(
            story("Cup final", "A"), story("Volcano erupts", "B", 3), story("Volcano ash", outlet, 4)
        )[0]

    assert (lead("C"), lead("B")) == (1, 0)


def test_neither_an_outlet_nor_a_subject_fills_the_page():
    assert order(story("Rates"), story("Ferry"), story("Volcano"), story("Cup", "B", 9))[1] == 3
    floods = [story("River floods the capital", outlets) for outlets in ("ABCDE", "FGHI")]
    assert order(*floods, story("Cup", "JKL")) == [0, 2, 1]


def test_sections_take_turns_among_equals():
    titles = {"Cup": "sports", "Derby": "sports", "Rates": "finance"}
    assert order(*(replace(story(title, [title]), section=titles[title]) for title in titles)) == [0, 2, 1]


def test_odd_dates_weights_and_headlines_are_ranked():
    assert order(story("", hours=24 * 365 * 100), story("", "B", weight=0), story("", "C", -500)) == [2, 0, 1]
    assert order() == []
