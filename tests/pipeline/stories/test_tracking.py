import subprocess
import sys
from dataclasses import replace
from datetime import timedelta

import pytest

from newsblaster.demo.content import load_articles
from pipeline.stories import Clustering, Document, cluster
from tests.pipeline.stories.news import (
    CHESS,
    CHINESE,
    FERRY,
    GERMAN,
    NOON,
    RATES,
    RUSSIAN,
    later,
    placed,
    report,
)


@pytest.mark.parametrize("blank", [{}, {"published": None}, {"source": ""}])
def test_reports_of_one_event_make_one_story(encoders, blank):
    documents = [replace(document, **blank) for document in [*FERRY, CHESS, *RATES]]
    assert cluster(documents, encoders, next_id=7) == Clustering([7, 7, 7, 8, 9, 9])


def test_a_small_nights_stories_stay_whole_though_told_in_different_words(encoders):
    articles = load_articles()
    documents = [Document(a.title, a.text, NOON - timedelta(hours=a.hours_ago), a.outlet) for a in articles]
    found = cluster(documents, encoders).stories
    true = [article.story for article in articles]
    assert len(set(zip(true, found, strict=True))) == len(set(true)) == len(set(found))


def test_no_document_or_one(encoders):
    assert cluster([], encoders) == Clustering([])
    assert cluster([CHESS], encoders) == Clustering([1])


def test_empty_documents_stay_apart(encoders):
    assert cluster([Document("", ""), Document("", " "), *RATES], encoders).stories == [1, 2, 3, 3]


def test_new_articles_join_live_stories_or_start_their_own(encoders):
    documents = [*placed(FERRY[:2], 4), *placed(RATES, 2), *later([FERRY[2], CHESS], 1)]
    assert cluster(documents, encoders, next_id=5) == Clustering([4, 4, 2, 2, 4, 5])


def test_a_new_story_never_takes_a_live_id(encoders):
    assert cluster([*placed(RATES, 1), CHESS], encoders).stories == [1, 1, 2]


def test_a_headline_alone_finds_its_story(encoders):
    item = report("Wire", "Hundreds taken off grounded Skarvik ferry")
    assert cluster([*placed(FERRY, 1), *placed(RATES, 2), item], encoders, next_id=3).stories[-1] == 1


def test_news_can_merge_two_stories_into_the_larger(encoders):
    update = replace(FERRY[1], source="Wire", title="Skarvik ferry aground, 212 rescued")
    documents = [*placed(FERRY[:1], 1), *placed(FERRY[1:], 2), update]
    assert cluster(documents, encoders, next_id=3) == Clustering([2, 2, 2, 2], merged={1: 2})


def test_stories_without_news_stay_as_they_were_published(encoders):
    documents = [*placed(FERRY[:1], 1), *placed(FERRY[1:], 2), CHESS]
    assert cluster(documents, encoders, next_id=3) == Clustering([1, 2, 2, 3])


def test_a_later_development_is_a_new_story_that_follows_the_old(encoders):
    documents = [*placed(FERRY[:1], 1), *placed(RATES, 2), *later([FERRY[1], CHESS], 6)]
    assert cluster(documents, encoders, next_id=3) == Clustering([1, 2, 2, 3, 4], follows={3: 1})


def test_a_topic_that_runs_for_weeks_becomes_a_chain_of_stories(encoders):
    archive, follows = [], {}
    for day in range(14):
        result = cluster([*archive, *later([FERRY[day % 2]], day)], encoders, next_id=day + 1)
        archive += placed(later([FERRY[day % 2]], day), result.stories[-1])
        follows |= result.follows
    episodes = sorted({document.story for document in archive})
    assert 3 <= len(episodes) <= 5
    assert follows == dict(zip(episodes[1:], episodes, strict=False))


def test_many_copies_of_a_wire_report_stay_with_the_other_reports(encoders):
    copies = [replace(FERRY[0], source=f"Outlet {number}") for number in range(60)]
    assert cluster([*copies, *FERRY[1:], CHESS], encoders).stories == [1] * 62 + [2]


def test_a_shared_photo_tips_a_close_call_but_no_more(encoders):
    aside = report("Wire", "Travellers stranded at harbor", "Crossings were halted by the accident.")
    assert cluster([FERRY[1], aside, CHESS], encoders).stories == [1, 2, 3]
    pictured = [replace(document, photos=frozenset({"wreck"})) for document in (FERRY[1], aside, CHESS)]
    assert cluster(pictured, encoders).stories == [1, 1, 2]


def test_a_paywall_notice_and_a_placeholder_photo_make_no_story(encoders):
    notice = "This article is for paying members of the Gazette. Join today for unlimited digital access."
    titles = ["Zoo welcomes twin pandas", "Mayor resigns", "Wheat harvest fails", "Tram fares rise"]
    documents = [replace(report("Gazette", title, notice), photos=frozenset({"logo"})) for title in titles]
    assert cluster(documents, encoders).stories == [1, 2, 3, 4]


@pytest.mark.parametrize("declared", ["", "en-US"])
def test_other_languages_group_by_event_and_not_by_language(encoders, declared):
    documents = [replace(document, language=declared) for document in [*GERMAN, *RUSSIAN, *CHINESE, *RATES]]
    assert cluster(documents, encoders).stories == [1, 1, 2, 3, 4, 5, 6, 7, 7, 8, 9, 9]


def test_foreign_headlines_alone_do_not_pile_up(encoders):
    documents = [replace(document, text="") for document in [*GERMAN[1:], *RUSSIAN, *CHINESE[1:]]]
    assert cluster(documents, encoders).stories == list(range(1, 9))


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys, pipeline.stories.ranking; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
