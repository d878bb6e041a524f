from datetime import UTC, datetime

from crawler.records import ArticleLink
from crawler.urls import page_key
from newsblaster.config import load_config
from newsblaster.config.loading import parse_config
from newsblaster.stages.context import RunContext, RunStats
from newsblaster.stages.crawl import crawl_sources
from newsblaster.status import get_status
from newsblaster.store import frontier
from newsblaster.store.archive import open_archive
from newsblaster.store.sources import get_outlet_names, register
from pipeline.progress import silent
from tests.loopback import Reply
from tests.newsblaster.publisher import Publisher

UNTIDY_OPML = """<?xml version="1.0"?><opml><head><title>Mine & yours</title></head><body>
<outline text="Science/Technology">
  <outline text="Stars & Space" description="The <b>best</b>, "really"" xmlUrl="https://stars.example/feed?a=1&copy=2"/>
  <outline TITLE="Caf&eacute; &quot;Lab&quot;" xmlurl="feed://lab.example/rss">
</outline></outline>
<outline text="Again" xmlUrl="http://www.stars.example/feed?a=1&amp;copy=2"/>
<outline text="Local" xmlUrl="file:///feed.xml"/>
"""


def sources(installation):
    config = load_config(installation.folder / "config.toml")
    return [(source.name, source.url, config.section_of(source)) for source in config.sources]


def test_add_finds_the_feed_and_keeps_the_comments(empty, publisher):
    path = empty.folder / "config.toml"
    path.write_text(before := f"# Mine\n{path.read_text()}# The end\n")
    with Publisher() as other:
        other.report("cup")
        other.routes["/"] = Reply('<link rel="alternate" type="application/rss+xml" href="/feed">')
        assert "lists 1 article" in empty.call("sources", "add", other.url(), "--name", "Post").stderr
        assert "not added: not found" in empty.call("sources", "add", other.url("/gone"), status=1).stderr
        checked = empty.rows("sources", "check", status=1)
        assert not other.requested("/cup")
    assert path.read_text().startswith(before)
    assert sources(empty)[1:] == [("Post", other.url("/feed"), "")]
    assert [(row["articles"], bool(row["error"])) for row in checked] == [(0, True), (1, False)]


def test_a_site_can_start_with_only_its_own_sources(empty):
    (empty.folder / "mine.opml").write_text(UNTIDY_OPML)
    empty.call("init", "--no-sources")
    assert "has no sources" in empty.call("status", status=2).stderr
    empty.call("sources", "import", "mine.opml")
    assert [name for name, _, _ in sources(empty)] == ["Stars & Space", 'Café "Lab"']


def test_status_names_a_followed_outlet_that_does_not_exist(tmp_path):
    follow = '[follow]\noutlets = ["cafe post", "Café Pots"]\n'
    text = f'{follow}[[sources]]\nname = "Café Post"\nurl = "https://post.example/"'
    config = parse_config(text, tmp_path / "config.toml")
    with open_archive(config.data) as archive:
        problems = get_status(config, archive, datetime.now(UTC)).problems
    assert [problem for problem in problems if "follow" in problem] == [
        'follow.outlets has "Café Pots", which is no outlet’s name. Did you mean "Café Post"?'
    ]


def test_untidy_opml_is_imported_and_an_export_comes_back_the_same(empty, publisher):
    fresh = (empty.folder / "config.toml").read_text()
    (empty.folder / "mine.opml").write_text(UNTIDY_OPML)
    assert "Added 2 of 4 feeds" in empty.call("sources", "import", "mine.opml").stderr
    imported = sources(empty)
    assert imported[1:] == [
        ("Stars & Space", "https://stars.example/feed?a=1&copy=2", "scitech"),
        ('Café "Lab"', "https://lab.example/rss", "scitech"),
    ]
    (empty.folder / "mine.opml").write_text(empty.call("sources", "export").stdout)
    (empty.folder / "config.toml").write_text(fresh)
    empty.call("sources", "import", "mine.opml")
    assert sources(empty) == imported
    (empty.folder / "mine.opml").write_text('<outline xmlUrl="https://a.test/"/>' * 2001)
    assert "an import takes 2,000" in empty.call("sources", "import", "mine.opml", status=2).stderr


def test_a_paused_source_keeps_its_links_and_a_removed_one_its_articles(empty, publisher):
    def crawl():
        config = load_config(path)
        with open_archive(config.data) as archive:
            crawl_sources(context := RunContext(config, archive, datetime.now(UTC), silent, RunStats()))
            pending = frontier.get_pending_links(archive, [feed])
            return context.stats, [link.url for link in pending], sorted(get_outlet_names(archive))

    path, feed = empty.folder / "config.toml", publisher.url("/feed")
    with Publisher() as other:
        other.report("cup", photo="/missing.jpg")
        path.write_text(f'{path.read_text()}[[sources]]\nname = "Post"\nurl = "{other.url("/feed")}"\n')
        waiting = [
            ArticleLink(page_key(url), url, feed) for url in (publisher.url("/ferry"), other.url("/cup"))
        ]
        with open_archive(empty.folder / "data") as archive:
            register(archive, feed, "Gazette", "")
            frontier.add_links(archive, waiting)
        publisher.report("ferry")
        empty.call("sources", "pause", "gazette")
        stats, pending, _ = crawl()
    assert not publisher.requested("/feed") + publisher.requested("/ferry")
    assert (stats.articles, pending) == (1, [publisher.url("/ferry")])  # Post did not wait for the other link
    assert list(stats.skipped_by_source) == [other.url("/feed")]

    empty.call("sources", "resume", feed)
    empty.call("sources", "rename", "Post", "Evening Post")
    empty.call("sources", "remove", "Evening Post")
    stats, pending, outlets = crawl()
    assert (stats.articles, pending, outlets) == (1, [], ["Evening Post", "Gazette"])
    assert "no source" in empty.call("sources", "remove", "Gazette", status=2).stderr
    assert sources(empty) == [("Gazette", feed, "")]
