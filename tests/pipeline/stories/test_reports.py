from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from pipeline.stories import StoryArticle, choose_headline, find_headline_article, summarize
from pipeline.stories.tolls import find_tolls
from tests.pipeline.stories.samples import FERRY, GERMAN

NOON = datetime(2026, 3, 10, 12, tzinfo=UTC)


def summary_of(articles, **options):
    return " ".join(sentence.text for sentence in summarize(articles, **options))


@pytest.mark.parametrize(
    "title",
    [
        "Shameful: ferry runs aground off Skarvik in fog",
        "Why a ferry ran aground off Skarvik in fog",
        "I was on the ferry aground off Skarvik in fog",
        "Ferry runs aground off Skarvik in fog – live",
        "Ferry runs AGROUND off Skarvik in fog",
        "Opinion | Ferry runs aground off Skarvik in fog",
    ],
)
def test_the_plain_headline_wins(title):
    assert find_headline_article([replace(FERRY[1], title=title), FERRY[0]]) == 1


@pytest.mark.parametrize("genre", ["opinion", "promotion", "filler"])
def test_other_genres_are_quoted_only_without_a_report(genre):
    articles = [replace(FERRY[0], genre=genre), FERRY[2]]
    assert find_headline_article(articles) == 1
    assert {sentence.article for sentence in summarize(articles)} == {1}
    assert summarize(articles[:1])


@pytest.mark.parametrize(("language", "expected"), [("en-GB", {0}), ("fr", {1, 2}), ("", {1, 2})])
def test_the_sites_language_comes_before_the_commonest(language, expected):
    articles = [FERRY[0], *GERMAN[:2]]
    cited = {sentence.article for sentence in summarize(articles, language=language)}
    assert cited | {find_headline_article(articles, language)} <= expected


@pytest.mark.parametrize(("old", "new"), [(207, 290), (359, 253)])
def test_headline_and_summary_give_only_the_latest_toll(old, new):
    early = StoryArticle(
        f"Skarvik flood leaves {old} dead", f"A flood killed {old} people in Skarvik, the police said.", NOON
    )
    late = StoryArticle(
        "Rescuers search Skarvik after flood",
        f"At least {new} people have died in the Skarvik flood, the mayor said.",
        NOON + timedelta(hours=3),
    )
    assert choose_headline([early, early, late]) == late.title
    assert summary_of([early, early, late]) == late.text


@pytest.mark.parametrize(
    ("text", "language", "tolls"),
    [
        ("Three dead and 1,200 hurt", "en", [("dead", 3), ("injured", 1200)]),
        ("A 45-year-old died in 2019", "en", []),
        ("Mindestens zwölf Tote", "de", [("dead", 12)]),
        ("Погибли 14 человек", "ru", [("dead", 14)]),
    ],
)
def test_tolls_are_found(text, language, tolls):
    assert list(find_tolls(text, language)) == tolls


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "An earlier version wrongly said that the ferry had sunk."),
        ("en", "Good morning, and welcome to the day's ferry news."),
        ("en", "In that vote, the harbor board backed a new ferry."),
        ("de", "Dieser Text wurde automatisch aus dem Englischen übersetzt."),
        ("de", "Bei dieser Abstimmung fiel die neue Fähre im Stadtrat durch."),
        ("fr", "Lors de ce vote, le conseil a rejeté le nouveau ferry."),
        ("es", "En esa votación, el consejo rechazó el nuevo transbordador."),
        ("ru", "На этом голосовании совет отклонил покупку нового парома."),
    ],
)
def test_notices_and_dangling_sentences_are_left_out(language, text):
    assert summary_of([StoryArticle("Skarvik", text, language=language)]) == "Skarvik"


def test_a_feeds_line_is_used_unless_it_repeats_the_headline():
    echo = StoryArticle("Ferry runs aground off Skarvik", "A ferry runs aground off Skarvik.")
    standfirst = StoryArticle(echo.title, "Lifeboats take 212 passengers off the ferry in thick fog")
    assert summary_of([echo, standfirst]) == f"{standfirst.text}."


def test_a_long_cut_off_line_ends_at_a_whole_word():
    start = "A ferry ran aground off Skarvik in fog on Tuesday, forcing lifeboats to take passengers"
    assert summary_of([StoryArticle("Ferry aground", f"{start} to the har…")]) == f"{start}…"
