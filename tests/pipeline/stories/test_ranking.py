from dataclasses import replace
from datetime import timedelta

from pipeline.stories import StoryArticle, count_independent_outlets
from pipeline.stories.ranking import importance
from tests.pipeline.stories.samples import FERRY, NOON, days_later


def score(*hours_ago):
    return importance(len(hours_ago), [NOON - timedelta(hours=hours) for hours in hours_ago], NOON)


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
    assert score(*[14] * 5) > score(1, 1, 1) > score(14, 14, 14)


def test_yesterdays_top_story_falls_unless_it_has_several_new_articles():
    yesterday, today = [34] * 20, [10] * 4
    assert score(*yesterday, 2) < score(*today) < score(*yesterday, *today)


def test_future_ancient_or_missing_dates_give_no_advantage():
    assert score(-500) == score(0)
    assert score(24 * 365 * 100) >= importance(3, [], NOON) == 0
