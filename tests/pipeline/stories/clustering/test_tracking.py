import subprocess
import sys
from dataclasses import replace
from datetime import timedelta

import pytest

from newsblaster.demo.content import load_articles
from pipeline.stories import Clustering, StoryArticle, cluster, link_stories
from tests.pipeline.stories.samples import (
    CHESS,
    CHINESE,
    FERRY,
    GERMAN,
    NOON,
    RATES,
    RUSSIAN,
    days_later,
    in_story,
    make_article,
)


@pytest.mark.parametrize("blank", [{}, {"published": None}, {"outlet": ""}])
def test_articles_on_one_event_make_one_story(encoders, blank):
    articles = [replace(article, **blank) for article in [*FERRY, CHESS, *RATES]]
    assert cluster(articles, encoders, next_id=7) == Clustering([7, 7, 7, 8, 9, 9])


def test_stories_in_a_small_run_stay_whole_despite_different_wording(encoders):
    demo = load_articles()
    articles = [StoryArticle(a.title, a.text, NOON - timedelta(hours=a.hours_ago), a.outlet) for a in demo]
    actual = cluster(articles, encoders).stories
    expected = [article.story for article in demo]
    assert len(set(zip(expected, actual, strict=True))) == len(set(expected)) == len(set(actual))


def test_no_article_or_one(encoders):
    assert cluster([], encoders) == Clustering([])
    assert cluster([CHESS], encoders) == Clustering([1])


def test_empty_articles_stay_apart(encoders):
    assert cluster([StoryArticle("", ""), StoryArticle("", " "), *RATES], encoders).stories == [1, 2, 3, 3]


def test_new_articles_join_live_stories_or_start_their_own(encoders):
    articles = [*in_story(FERRY[:2], 4), *in_story(RATES, 2), *days_later([FERRY[2], CHESS], 1)]
    assert cluster(articles, encoders, next_id=5) == Clustering([4, 4, 2, 2, 4, 5])


def test_a_new_story_never_takes_a_live_id(encoders):
    assert cluster([*in_story(RATES, 1), CHESS], encoders).stories == [1, 1, 2]


def test_a_headline_alone_finds_its_story(encoders):
    headline_only = make_article("Wire", "Hundreds taken off grounded Skarvik ferry")
    assert (
        cluster([*in_story(FERRY, 1), *in_story(RATES, 2), headline_only], encoders, next_id=3).stories[-1]
        == 1
    )


def test_a_new_article_can_merge_two_stories_into_the_larger(encoders):
    update = replace(FERRY[1], outlet="Wire", title="Skarvik ferry aground, 212 rescued")
    articles = [*in_story(FERRY[:1], 1), *in_story(FERRY[1:], 2), update]
    assert cluster(articles, encoders, next_id=3) == Clustering([2, 2, 2, 2], merged={1: 2})


def test_stories_without_new_articles_stay_as_they_were_published(encoders):
    articles = [*in_story(FERRY[:1], 1), *in_story(FERRY[1:], 2), CHESS]
    assert cluster(articles, encoders, next_id=3) == Clustering([1, 2, 2, 3])


def test_a_later_development_is_a_new_story_that_follows_the_old(encoders):
    articles = [*in_story(FERRY[:1], 1), *in_story(RATES, 2), *days_later([FERRY[1], CHESS], 6)]
    assert cluster(articles, encoders, next_id=3) == Clustering([1, 2, 2, 3, 4], follows={3: 1})


def test_a_topic_that_runs_for_weeks_becomes_a_chain_of_stories(encoders):
    archive, follows = [], {}
    for day in range(14):
        result = cluster([*archive, *days_later([FERRY[day % 2]], day)], encoders, next_id=day + 1)
        archive += in_story(days_later([FERRY[day % 2]], day), result.stories[-1])
        follows |= result.follows
    episodes = sorted({article.story for article in archive})
    assert 3 <= len(episodes) <= 5
    assert follows == dict(zip(episodes[1:], episodes, strict=False))


def test_many_copies_of_a_wire_article_stay_with_the_other_articles(encoders):
    copies = [replace(FERRY[0], outlet=f"Outlet {number}") for number in range(60)]
    assert cluster([*copies, *FERRY[1:], CHESS], encoders).stories == [1] * 62 + [2]


def test_an_article_never_rejoins_a_story_that_the_editor_took_it_out_of(encoders):
    removed = replace(FERRY[0], apart_from=frozenset({1}))
    assert cluster([*in_story(FERRY, 1), removed], encoders).stories == [1, 1, 1, 2]


def test_no_merge_undoes_the_editors_split(encoders):
    removed = replace(FERRY[0], story=2, apart_from=frozenset({1}))
    update = replace(FERRY[1], outlet="Wire", title="Skarvik ferry aground, 212 rescued")
    result = cluster([*in_story(FERRY[1:], 1), removed, update], encoders)
    assert result.stories[:3] == [1, 1, 2]
    assert not result.merged


def test_articles_that_share_a_story_stay_together(encoders):
    assert cluster([*in_story([FERRY[0], RATES[0]], 1), CHESS], encoders).stories == [1, 1, 2]


def test_a_story_is_linked_to_one_from_weeks_before(encoders):
    articles = [*in_story(FERRY[:1], 1), *in_story(RATES, 2)]
    articles += days_later([*in_story(FERRY[1:2], 3), *in_story([CHESS], 4)], 40)
    assert link_stories(articles, {3, 4}, encoders) == {3: 1}
    assert link_stories(articles, {1, 2}, encoders) == {}


def test_a_shared_photo_decides_only_a_close_call(encoders):
    borderline = make_article(
        "Wire", "Travellers stranded at harbor", "Crossings were halted by the accident."
    )
    assert cluster([FERRY[1], borderline, CHESS], encoders).stories == [1, 2, 3]
    with_photo = [replace(article, photos=frozenset({"wreck"})) for article in (FERRY[1], borderline, CHESS)]
    assert cluster(with_photo, encoders).stories == [1, 1, 2]


def test_a_paywall_notice_and_a_placeholder_photo_make_no_story(encoders):
    notice = "This article is for paying members of the Gazette. Join today for unlimited digital access."
    titles = ["Zoo welcomes twin pandas", "Mayor resigns", "Wheat harvest fails", "Tram fares rise"]
    articles = [
        replace(make_article("Gazette", title, notice), photos=frozenset({"logo"})) for title in titles
    ]
    assert cluster(articles, encoders).stories == [1, 2, 3, 4]


def test_the_parts_of_a_series_make_no_story(encoders):
    articles = [make_article("Radio Skarvik", f"The news at {hour}:00") for hour in range(6, 10)]
    assert cluster(articles, encoders).stories == [1, 2, 3, 4]


def test_one_outlets_updates_of_a_toll_stay_one_story(encoders):
    text = "The ferry Northern Tern ran aground off Skarvik in fog, and {} people were taken to hospital."
    articles = [make_article("Gazette", f"{n} hurt on ferry", text.format(n)) for n in (11, 14, 19, 23)]
    assert cluster(articles, encoders).stories == [1, 1, 1, 1]


@pytest.mark.parametrize("declared", ["", "en-US"])
def test_other_languages_cluster_by_event_and_not_by_language(encoders, declared):
    articles = [replace(article, language=declared) for article in [*GERMAN, *RUSSIAN[1:], *CHINESE, *RATES]]
    assert cluster(articles, encoders).stories == [1, 1, 2, 3, 4, 5, 6, 6, 7, 8, 8]


def test_foreign_headlines_alone_stay_apart(encoders):
    articles = [replace(article, text="") for article in [*GERMAN[1:], *RUSSIAN[1:], *CHINESE[1:]]]
    assert cluster(articles, encoders).stories == list(range(1, 8))


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys, pipeline.stories; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
