from newsblaster.config import load_config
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
