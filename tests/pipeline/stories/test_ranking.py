from dataclasses import replace
from datetime import timedelta

from pipeline.stories import Document, independent_outlets
from pipeline.stories.ranking import importance
from tests.pipeline.stories.news import FERRY, NOON, later


def score(*hours_ago):
    return importance(len(hours_ago), [NOON - timedelta(hours=hours) for hours in hours_ago], NOON)


def test_an_outlet_counts_once():
    assert independent_outlets(FERRY) == 3
    assert independent_outlets([replace(document, source="Gazette") for document in FERRY]) == 1
    assert independent_outlets([replace(document, source="") for document in FERRY]) == 3
    assert independent_outlets([]) == 0


def test_retitled_trimmed_or_extended_wire_copy_counts_once():
    wire = FERRY[0]
    trimmed = replace(wire, source="A", title="Ship stuck", text=wire.text.rpartition("\n")[0])
    extended = replace(wire, source="B", text=f"SKARVIK (Wire) - {wire.text} Our reporter saw two tugs.")
    assert independent_outlets([*later([trimmed, extended], 1), wire, FERRY[1]]) == 2


def test_items_without_text_are_copies_if_their_headlines_are():
    titles = {"A": "Ferry runs aground", "B": "Ferry Runs Aground", "C": "Passengers rescued"}
    assert independent_outlets([Document(title, "", source=name) for name, title in titles.items()]) == 2


def test_within_a_day_more_outlets_beat_a_later_hour():
    assert score(*[14] * 5) > score(1, 1, 1) > score(14, 14, 14)


def test_yesterdays_lead_falls_unless_it_has_real_news():
    yesterday, today = [34] * 20, [10] * 4
    assert score(*yesterday, 2) < score(*today) < score(*yesterday, *today)


def test_odd_dates_gain_nothing():
    assert score(-500) == score(0)
    assert score(24 * 365 * 100) >= importance(3, [], NOON) == 0
