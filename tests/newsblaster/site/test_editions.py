"""Editions from day to day, written by the real stages from stories that the tests group by hand."""

import json
from datetime import timedelta

import feedparser

from newsblaster.site import paths
from newsblaster.stages.context import RunContext, RunStats
from newsblaster.stages.publish import publish_site
from newsblaster.stages.remove import remove_articles
from newsblaster.stages.summarize import summarize_stories
from newsblaster.store import editions, exports, stories
from pipeline.progress import silent
from tests.newsblaster.site.reader import faults, page, text

FIRST = "editions/2024-03-01/"
FERRY = {
    "title": "Ferry runs aground",
    "text": "A ferry with 200 passengers hit rocks off Skarvik on Friday.",
}
RATES = {
    "title": "Bank raises rates",
    "text": "The central bank lifted its main rate to five percent on Friday.",
}
TUGS = {
    "title": "Tugs free the ferry",
    "text": "Three tugs towed the damaged ship into Bergen harbor overnight.",
}


def context(room):
    return RunContext(room.config, room.archive, room.now, silent, RunStats())


def build(room, section="world", days_on=1):
    summarize_stories(context(room))
    for story in room.archive.column("SELECT id FROM summarized_stories"):
        room.predict(story, "section", section)
    publish_site(context(room))
    room.now += timedelta(days=days_on)


def listed(room, *keys, folder=""):
    edition = json.loads((room.output / folder / "edition.json").read_text())
    return [tuple(story[key] for key in keys) for story in edition["stories"]]


def set_genre(room, article, genre, confidence=0.9, accepted=False):
    query = "REPLACE INTO effective_labels VALUES (?, 'genre', ?, ?, '[]', ?)"
    room.archive.db.execute(query, (f"a{article}", genre, confidence, accepted))


def test_promotions_have_pages_but_no_card_and_opinion_gives_way(room):
    ferry = room.report(**FERRY)
    room.report(ferry, "The ferry runs aground, and I blame us", "Courier", text=TUGS["text"])
    room.report(ferry, "Ferry tickets at half price", "Shop", shows=[room.photo()])
    sale, column, rates = room.report(title="Sale"), room.report(title="My view"), room.report(**RATES)
    for article, genre in (2, "opinion"), (3, "promotion"), (4, "promotion"), (5, "opinion"):
        set_genre(room, article, genre)
    set_genre(room, 6, "filler", confidence=0.4)
    build(room)
    assert listed(room, "id", "genre", "outlets", "photo") == [
        (ferry, "news", ["Gazette", "Courier"], None),
        (rates, "news", ["Gazette"], None),
        (column, "opinion", ["Gazette"], None),
    ]
    assert listed(room, "title", "title_source")[0][0] == FERRY["title"]
    assert text(room.output, paths.story(ferry), "//*[@class='summary']/p") == f"{FERRY['text']} Gazette"
    assert text(room.output, paths.story(sale), "//header//*[@class='genre']") == "Promotion"
    assert text(room.output, paths.FRONT, "//*[@class='genre']") == "Opinion"
    assert [row["genre"] for row in exports.export_articles(room.archive)][3:] == [
        "promotion",
        "opinion",
        "news",
    ]


def test_cards_say_what_is_new_and_a_past_edition_leads_to_its_day(room):
    ferry, rates = room.report(**FERRY), room.report(**RATES)
    build(room)
    room.report(ferry, outlet="Courier", **TUGS)
    cup = room.report(title="Rovers win the cup")
    build(room)
    assert dict(listed(room, "id", "status")) == {ferry: "developed", cup: "new", rates: "unchanged"}
    assert listed(room, "title_source")[0][0]["outlet"] == "Courier"
    assert "What’s new, Mar 2, 2024" in text(room.output, paths.story(ferry))
    feed = feedparser.parse((room.output / "feed.xml").read_bytes())
    assert feed.entries[0].content[0].value.count(TUGS["text"]) == 1

    assert "past edition" not in text(room.output, paths.FRONT)
    assert "past edition" in text(room.output, FIRST + paths.section("world"))
    past = page(room.output, FIRST + paths.FRONT)
    assert past.xpath("//a[@rel='next']/@href") == ["../../editions/2024-03-02/index.html"]
    assert f"../../story/{ferry}.html#day-2024-03-01" in past.xpath("//h2/a/@href")
    assert FERRY["title"] in text(room.output, paths.story(ferry), "//*[@id='day-2024-03-01']")
    assert not faults(room.output)


def test_a_past_edition_changes_only_by_removals_and_the_editors_labels(room):
    def first_edition():
        return listed(room, "id", "title", "section", "outlets", "summary", folder=FIRST)

    ferry, rates = room.report(**FERRY), room.report(outlet="Courier", **RATES)
    build(room)
    before = first_edition()
    stories.merge(room.archive, rates, ferry)
    room.report(ferry, **TUGS)
    set_genre(room, 2, "filler")
    build(room, section="finance")
    assert first_edition() == before
    assert listed(room, "id", "section") == [(ferry, "finance")]

    remove_articles(context(room), [3])
    build(room)
    assert first_edition() == before

    room.label(ferry, "section", "sports")
    remove_articles(context(room), [1])
    build(room)
    assert listed(room, "title", "section", folder=FIRST) == [(RATES["title"], "sports")]
    set_genre(room, 2, "filler", accepted=True)
    stories.mark_for_rebuild(room.archive, [ferry])
    build(room)
    assert first_edition() == []


def test_a_timeline_goes_by_publication_and_a_late_find_changes_no_past_edition(room):
    ferry = room.report(**FERRY)
    build(room, days_on=0)
    before = listed(room, "title", "outlets", "summary", folder=FIRST)
    room.now -= timedelta(days=1)
    room.report(ferry, outlet="Courier", **TUGS)
    room.now += timedelta(days=4)
    room.report(**RATES)
    build(room)
    days = page(room.output, paths.story(ferry)).xpath("//*[@class='timeline']/li/@id")
    assert days == ["day-2024-02-29", "day-2024-03-01"]
    assert listed(room, "title", "outlets", "summary", folder=FIRST) == before


def test_a_chain_of_stories_can_be_read_through(room):
    for number in range(1, 5):
        room.story(title=f"Part {number}")
        if number > 1:
            stories.set_predecessor(room.archive, number, number - 1)
        room.night()
    for number in 1, 3:
        links = page(room.output, paths.story(number)).xpath("//*[@class='related']//a[not(@rel)]/text()")
        assert links == [f"Part {other}" for other in range(1, 5) if other != number]


def test_every_article_is_linked_and_no_card_repeats_its_headline(room):
    story = room.report(title="Levee breaks", text="Levee breaks.")
    for _ in range(6):
        room.report(story, text="Levee breaks!")
    room.tell(story)
    room.night()
    links = set(page(room.output, paths.story(story)).xpath("//main//a/@href"))
    assert links >= {row["url"] for row in exports.export_articles(room.archive)}
    assert text(room.output, paths.FRONT).count("Levee breaks") == 1


def test_the_list_of_editions_leaves_out_what_the_editor_labelled_a_promotion(room):
    date = room.today
    room.story(title="Mattress sale")
    room.story(title="Levee breaks")
    room.night()
    room.label("a1", "genre", "promotion")
    assert editions.get_size_and_headline(room.archive, date) == (1, "Levee breaks")


def test_a_promotion_neither_starts_an_edition_nor_revives_a_story(room):
    ferry = room.report(**FERRY)
    build(room, days_on=4)
    room.report(title="Mattress sale")
    set_genre(room, 2, "promotion")
    build(room)
    assert editions.get_dates(room.archive) == ["2024-03-01"]
    assert listed(room, "id") == [(ferry,)]

    room.report(ferry, "Ferry tickets at half price", "Shop")
    set_genre(room, 3, "promotion")
    rates = room.report(**RATES)
    build(room)
    assert listed(room, "id") == [(rates,)]


def test_a_fresh_promotion_does_not_hide_an_archives_only_news(room):
    ferry = room.report(**FERRY)
    room.now += timedelta(days=30)
    room.report(title="Mattress sale")
    set_genre(room, 2, "promotion")
    build(room)
    assert listed(room, "id") == [(ferry,)]
