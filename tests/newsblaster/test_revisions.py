"""The archive follows what crawls report: changes, withdrawals, blocks, old news and failing sources."""

import json
from dataclasses import replace
from datetime import UTC, datetime, timedelta, timezone

import pytest

from crawler.extract import ArticleImage
from crawler.records import (
    ArticleFound,
    ArticleGone,
    ArticleLink,
    ArticleUnchanged,
    CacheValidators,
    CrawledArticle,
    DeadLink,
    HostBlocked,
    KnownEntry,
    ListingStats,
    PageSkipped,
    SourceFailed,
    SourceListed,
)
from newsblaster.config.loading import load_config
from newsblaster.stages.cluster import cluster_articles
from newsblaster.stages.context import RunContext, RunStats
from newsblaster.stages.crawl_events import store_event
from newsblaster.stages.publish import publish_site
from newsblaster.stages.runner import run_command
from newsblaster.stages.summarize import summarize_stories
from newsblaster.status import get_status
from newsblaster.store import (
    editions,
    exports,
    frontier,
    photo_appearances,
    photos,
    revisits,
    sources,
    withdrawals,
)
from pipeline.progress import silent
from tests.loopback import Reply
from tests.newsblaster.publisher import REPORTS
from tests.newsblaster.site.newsroom import CONFIG, open_newsroom

SOURCE = "http://gazette.test/feed"
HOUR, DAY = timedelta(hours=1), timedelta(days=1)


class Crawls:
    """Stores events as a crawl would, and builds the site from them."""

    def __init__(self, room, encoders):
        self.room, self.archive, self.encoders = room, room.archive, encoders
        sources.register(self.archive, SOURCE, "Gazette", "")

    @property
    def context(self):
        context = RunContext(self.room.config, self.archive, self.room.now, silent, RunStats())
        context.encoders = self.encoders
        return context

    def store(self, *events, after=timedelta(0)):
        self.room.now += after
        for event in events:
            store_event(self.context, event)
        withdrawals.withdraw_due(self.archive, self.room.now)

    def link(self, slug, article=None, **fields):
        key = f"gazette.test/{slug}"
        return ArticleLink(key, f"http://{key}", SOURCE, article=article, **fields)

    def found(self, slug, article=None, age=HOUR, **fields):
        link, (title, lead) = self.link(slug, article), REPORTS[slug]
        fields = {"title": title, "text": f"{lead} on Monday.", "published": self.room.now - age} | fields
        validators = CacheValidators(link.url, "tag")
        return ArticleFound(link, CrawledArticle(link.key, link.url, **fields), validators=validators)

    def build(self):
        cluster_articles(self.context)
        summarize_stories(self.context)
        for story in self.archive.column("SELECT id FROM summarized_stories"):
            self.room.predict(story, "section", "world")
        publish_site(self.context)

    @property
    def site_text(self):
        files = (file for file in self.room.output.rglob("*.*") if file.suffix in (".html", ".json", ".xml"))
        return "".join(file.read_text() for file in files)

    @property
    def headlines(self):
        return {s["title"] for s in json.loads((self.room.output / "edition.json").read_text())["stories"]}

    @property
    def articles(self):
        return list(exports.export_articles(self.archive))

    @property
    def withdrawn(self):
        return [row["id"] for row in self.articles if row["withdrawn"]]

    def due(self, after=timedelta(0)):
        return [link.article for link in revisits.get_due(self.archive, [SOURCE], self.room.now + after)]

    def health(self):
        return get_status(self.room.config, self.archive, self.room.now).sources[0]


@pytest.fixture
def crawls(tmp_path, encoders):
    with open_newsroom(tmp_path) as room:
        yield Crawls(room, encoders)


def test_a_correction_replaces_the_draft_in_past_editions_too(crawls):
    draft = "Twelve people died when a passenger ferry ran aground off Port Maren."
    crawls.store(crawls.found("ferry", title="Twelve dead on ferry", text=draft))
    crawls.build()
    crawls.store(crawls.found("cup"), after=DAY)
    crawls.build()
    assert "Twelve" in crawls.site_text
    story = crawls.articles[0]["story"]

    crawls.store(crawls.found("ferry", 1, has_correction=True), after=HOUR)
    crawls.build()
    assert "Twelve" not in crawls.site_text
    assert crawls.articles[0]["story"] == story
    for page in "editions/2024-03-01/index.html", f"story/{story}.html", "feed.xml":
        text = (crawls.room.output / page).read_text()
        assert REPORTS["ferry"][0] in text
        assert "Corrected" in text
        assert "Mar 2, 2024, 06:00 UTC" in text


def test_a_run_revisits_what_it_quotes_but_a_poll_does_not(empty, publisher):
    for slug in "ferry", "cup", "rates":
        publisher.report(slug)
    config, now = load_config(empty.folder / "config.toml"), datetime.now(UTC)
    run_command(config, "run", RunStats(), now=now)
    ferry = publisher.routes["/ferry"]
    publisher.routes["/ferry"] = Reply(ferry.body.replace("thick fog", "a gale"))
    publisher.routes["/cup"] = Reply("Gone", status=410)
    for command, expected in ("crawl", (0, 0)), ("run", (1, 1)):
        run_command(config, command, stats := RunStats(), now=now + 2 * HOUR)
        assert (stats.changed, stats.withdrawn) == expected
    edition = (config.output / "edition.json").read_text()
    assert [word in edition for word in ("a gale", "thick fog", "Rovers")] == [True, False, False]


def test_a_poll_takes_a_withdrawn_article_off_a_shared_story_and_adds_no_news(crawls):
    room, ferry = crawls.room, crawls.found("ferry").article
    fields = {"title": ferry.title, "text": ferry.text.replace("Monday", "Zeb's watch")}
    expiring = crawls.found("rates", outlet="Post", unavailable_after=room.now + HOUR, **fields)
    crawls.store(
        crawls.found("ferry", title=(remaining := "Why did the Port Maren ferry run aground?")), expiring
    )
    crawls.build()
    assert (crawls.headlines, "Zeb" in crawls.site_text) == ({ferry.title}, True)

    crawls.store(crawls.found("cup"), after=DAY)  # as a poll that is killed once it has withdrawn
    room.config.path.write_text(CONFIG.replace("[schedule]", "paused = true\n[schedule]"))
    run_command(load_config(room.config.path), "crawl", RunStats(), now=room.now)
    assert (crawls.headlines, "Zeb" in crawls.site_text) == ({remaining}, False)
    assert editions.get_dates(crawls.archive) == ["2024-03-01"]


def test_an_article_that_turns_to_another_event_changes_its_story(crawls):
    ferry, cup = crawls.found("ferry"), crawls.found("cup")
    crawls.store(ferry, cup, crawls.found("rates", title=ferry.article.title, text=ferry.article.text))
    crawls.build()
    assert [row["story"] == crawls.articles[0]["story"] for row in crawls.articles] == [True, False, True]
    crawls.store(crawls.found("rates", 3, title=cup.article.title, text=cup.article.text), after=HOUR)
    crawls.build()
    assert [row["story"] == crawls.articles[1]["story"] for row in crawls.articles] == [False, True, True]


def test_a_stub_is_retried_and_filled_in_but_never_replaces_full_text(crawls):
    stub = replace(crawls.found("ferry", text=""), page_error="blocked", try_again=True)
    retry = replace(stub, link=crawls.link("ferry", 1))
    crawls.store(stub)
    assert crawls.due() == [1]
    crawls.store(retry, retry)
    assert (crawls.due(), crawls.due(2 * HOUR)) == ([], [1])
    crawls.store(*[HostBlocked("gazette.test", "blocked")] * 4)
    assert (crawls.due(2 * HOUR), crawls.due(4 * HOUR)) == ([], [1])

    crawls.store(crawls.found("ferry", 1))
    assert crawls.due(DAY) == []
    crawls.store(retry)
    [article] = crawls.articles
    assert "thick fog" in article["text"]
    assert article["revision"] is None


def test_a_changed_entry_is_known_by_its_guid_and_outlasts_a_killed_crawl(crawls):
    link = crawls.link("ferry", guid="1", digest="a")
    crawls.store(replace(crawls.found("ferry"), link=link))
    seen, moved = frontier.StoredSeenUrls(crawls.archive.folder), crawls.link("moved", guid="1", digest="a")
    assert seen.find_entry(link) == KnownEntry(1, "a")
    assert seen.find_entry(replace(link, source="other")) == KnownEntry(1, "")
    assert seen.find_entry(replace(moved, source="other")) is None
    assert seen.find_entry(moved).digest not in ("", "a")

    crawls.store(SourceListed(SOURCE, (), (), changed=(replace(moved, article=1),)))
    assert seen.find_entry(moved) == KnownEntry(1, "a")
    assert revisits.get_due(crawls.archive, [SOURCE], crawls.room.now) == [replace(moved, article=1)]


def test_a_withdrawn_article_leaves_the_site_with_its_labels_kept_and_may_return(crawls):
    room, image = crawls.room, ArticleImage("http://gazette.test/a.jpg", "The Aurora, aground.")
    crawls.store(crawls.found("ferry", images=(image,)), crawls.found("cup"))
    photos.attach(crawls.archive, image.url, photo := room.photo())
    crawls.build()
    story = crawls.articles[0]["story"]
    room.label(story, "section", "us")
    room.label(photo, "setting", "indoor")
    assert "Aurora" in crawls.site_text

    crawls.store(ArticleGone(crawls.link("ferry", 1), "HTTP 410", is_explicit=True), after=HOUR)
    crawls.build()
    assert not any(word in crawls.site_text for word in ("Maren", "Aurora"))
    assert crawls.archive.column("SELECT photo FROM photo_revisions") == []
    assert (crawls.withdrawn, crawls.due()) == ([1], [1])
    assert {row["item"] for row in exports.export_labels(crawls.archive)} == {str(story), photo}

    crawls.store(crawls.found("ferry", 1, images=(image,)), after=HOUR)
    photos.attach(crawls.archive, image.url, photo)
    crawls.build()
    assert crawls.articles[0]["story"] == story
    assert REPORTS["ferry"][0] in crawls.headlines
    assert "Aurora" in crawls.site_text


@pytest.mark.parametrize("is_explicit", [False, True])
def test_a_site_that_is_gone_for_a_day_loses_nothing(crawls, is_explicit):
    crawls.store(*map(crawls.found, REPORTS))
    gone = [ArticleGone(crawls.link(slug, n), "gone", is_explicit) for n, slug in enumerate(REPORTS, 1)]
    for _ in range(5):
        crawls.store(*gone, after=6 * HOUR)
    assert crawls.withdrawn == []
    crawls.store(*gone, after=DAY)
    assert crawls.withdrawn == [1, 2, 3, 4]


def test_a_lasting_404_and_an_expiry_withdraw(crawls):
    expiring = crawls.found("rates", unavailable_after=crawls.room.now + 2 * HOUR)
    crawls.store(crawls.found("ferry"), crawls.found("cup"), expiring)
    events = ArticleGone(crawls.link("ferry", 1), "HTTP 404", False), ArticleUnchanged(crawls.link("cup", 2))
    for expected in [], [3], [1, 3]:
        crawls.store(*events, after=HOUR)
        assert crawls.withdrawn == expected


def test_a_story_follows_one_from_weeks_before(crawls):
    crawls.store(crawls.found("ferry"), crawls.found("cup"))
    crawls.build()
    crawls.room.now += 40 * DAY
    title = "Inquiry into the ferry that ran aground off Port Maren"
    text = "An inquiry blamed thick fog for the passenger ferry that ran aground off Port Maren."
    crawls.store(crawls.found("rates", title=title, text=text))
    crawls.build()
    *_, inquiry = exports.export_stories(crawls.archive)
    assert inquiry["follows"] == crawls.articles[0]["story"]


def test_old_news_has_pages_but_is_in_no_edition(crawls):
    crawls.store(crawls.found("ferry"), crawls.found("cup", age=400 * DAY))
    crawls.build()
    crawls.store(crawls.found("rates", age=30 * DAY), after=DAY)
    crawls.build()
    assert crawls.headlines == {REPORTS["ferry"][0]}
    assert editions.get_dates(crawls.archive) == ["2024-03-01"]
    assert (
        "January 26, 2023" in (crawls.room.output / f"story/{crawls.articles[1]['story']}.html").read_text()
    )


def test_an_archive_of_only_old_news_shows_its_newest_and_is_stale(crawls):
    crawls.store(crawls.found("ferry", age=30 * DAY), crawls.found("cup", age=400 * DAY))
    crawls.build()
    assert crawls.headlines == {REPORTS["ferry"][0]}
    assert "30 days old" in get_status(crawls.room.config, crawls.archive, crawls.room.now).problems[0]


@pytest.mark.parametrize(("age", "wanted"), [(HOUR, 2 * DAY), (9 * DAY, 9 * DAY)])
def test_history_is_taken_once_but_a_burst_of_news_stays_wanted(crawls, age, wanted):
    crawls.room.configure("[crawl]\nmax_articles_per_source = 1")
    now = crawls.room.now
    crawls.store(
        SourceListed(SOURCE, (crawls.link("a", published=now - age),), (), moved_to="http://new.test")
    )
    source = sources.register(crawls.archive, SOURCE, "Gazette", "")
    assert (source.oldest_wanted, source.moved_to) == (now - wanted, "http://new.test")


def test_a_bare_date_is_shown_as_one_and_is_not_first(crawls):
    image, midnight = (
        ArticleImage("http://gazette.test/a.jpg"),
        datetime(2024, 3, 1, tzinfo=timezone(2 * HOUR)),
    )
    crawls.store(
        crawls.found("ferry", images=(image,), published=midnight, precision="day"),
        crawls.found("cup", images=(image,)),
        crawls.found("rates", published=datetime.now(UTC) + DAY),
    )
    photos.attach(crawls.archive, image.url, photo := crawls.room.photo())
    crawls.build()
    times = [use.known_time for use in photo_appearances.get_by_photo(crawls.archive, photo)]
    assert times == ["2024-03-01T04:00:00+00:00", "2024-03-01"]
    assert '<time datetime="2024-03-01">Mar 1, 2024</time>' in crawls.site_text
    assert [row["precision"] for row in crawls.articles] == ["day", "time", None]
    assert crawls.articles[2]["published"] is None


def test_a_renamed_source_takes_its_own_articles_along(crawls):
    crawls.store(crawls.found("ferry"), crawls.found("cup", outlet="Post"))
    sources.register(crawls.archive, SOURCE, "Herald", "")
    assert [row["source"] for row in crawls.articles] == ["Herald", "Post"]


@pytest.mark.parametrize(
    ("entries", "usable", "ages", "warning"),
    [(0, 0, [], "no entries"), (3, 0, [], "usable"), (3, 3, [9, 10, 11], "stale"), (3, 3, [9, 16, 23], None)],
)
def test_a_listing_that_yields_nothing_gets_a_warning(crawls, entries, usable, ages, warning):
    stats = ListingStats(entries, usable, tuple(crawls.room.now - age * DAY for age in ages))
    crawls.store(SourceFailed(SOURCE, "HTTP 503"), SourceListed(SOURCE, (), (), stats=stats))
    crawls.store(SourceListed(SOURCE, (), ()))
    health = crawls.health()
    assert health.last_error is None
    assert warning in health.warning if warning else health.warning is None


def test_pages_that_all_fail_get_a_warning_until_one_is_read(crawls):
    crawls.store(crawls.found("ferry"), crawls.found("rates"))
    crawls.store(
        DeadLink(crawls.link("a"), "HTTP 404"), PageSkipped(crawls.link("b"), "blocked", True), after=HOUR
    )
    assert "50% were read in full" in crawls.health().warning
    crawls.store(crawls.found("cup"), after=HOUR)
    assert (crawls.health().warning, crawls.health().read_in_full) == (None, 0.6)
