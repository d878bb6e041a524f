import gzip
import json
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.errors import UnreadableError
from crawler.extract import ArticleImage
from crawler.listings import read_listing
from tests.crawler.publisher import feed, item

SITE = "https://news.example"
NOON = datetime(2026, 3, 2, 12, tzinfo=UTC)

RSS = """<?xml version="1.0" encoding="utf-8"?>
<rss version="2.0" xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:media="http://search.yahoo.com/mrss/">
<channel><language>en-GB</language><item>
  <title>Café &amp; pier reopen</title><link>https://news.example/1?a=1&amp;b=2</link>
  <description><![CDATA[<p>Back in</p><p>business.</p>]]></description>
  <pubDate>Mon, 02 Mar 2026 07:00:00 EST</pubDate><dc:creator>Ada Quill</dc:creator><category>Town</category>
  <media:content url="/1.jpg?w=9&amp;h=6"><media:description>The café.</media:description></media:content>
</item></channel></rss>"""
ATOM = """<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="en"><entry>
  <title type="html">Café &amp;amp; &lt;i&gt;pier&lt;/i&gt; reopen</title>
  <link rel="replies" href="/comments"/><link href="/1?a=1&amp;b=2"/><updated>2026-03-02T12:00:00Z</updated>
  <author><name>Ada Quill</name></author><category term="Town"/>
  <content type="html">Back in business. &lt;figure&gt;&lt;img src="/1.jpg?w=9&amp;amp;h=6"&gt;
    &lt;figcaption&gt;The café.&lt;/figcaption&gt;&lt;/figure&gt;</content>
</entry></feed>"""
RDF = """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/"
  xmlns:dc="http://purl.org/dc/elements/1.1/"><channel><dc:language>en</dc:language></channel><item>
  <title>Café &amp; pier reopen</title><link>https://news.example/1?a=1&amp;b=2</link>
  <description>Back in business.</description><dc:date>2026-03-02T13:00:00+01:00</dc:date>
</item></rdf:RDF>"""
JSON_ITEM = {
    "url": "/1?a=1&b=2",
    "title": "Café & pier reopen",
    "date_published": "2026-03-02T12:00:00Z",
    "authors": [{"name": "Ada Quill"}],
    "tags": ["Town"],
    "content_html": 'Back in business.<figure><img src="/1.jpg?w=9&h=6"><figcaption>The café.</figcaption>',
}
JSON = json.dumps({"language": "en-US", "items": [JSON_ITEM]})
SITEMAP = """<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:n="news" xmlns:i="image"><url>
  <loc> https://news.example/1?a=1&amp;b=2 </loc><lastmod>2026-03-03</lastmod>
  <n:news><n:publication><n:language>en</n:language></n:publication><n:title>Café &amp; pier reopen</n:title>
  <n:publication_date>2026-03-02T12:00:00Z</n:publication_date></n:news>
  <i:image><i:loc>/1.jpg?w=9&amp;h=6</i:loc><i:caption>The café.</i:caption></i:image>
</url><url><loc>https://news.example/ancient</loc><lastmod>2019-01-01</lastmod></url></urlset>"""
CAFE = ArticleImage(f"{SITE}/1.jpg?w=9&h=6", "The café.")


def read(content, path="/feed", content_type=""):
    content = content.encode() if isinstance(content, str) else content
    return read_listing(content, SITE + path, content_type, max_bytes=10**6)


@pytest.mark.parametrize(
    "listing", [RSS, ATOM, RDF, JSON, SITEMAP], ids=["rss", "atom", "rdf", "json", "map"]
)
def test_every_format_gives_the_same_lead(listing):
    (link,) = read(listing).links
    assert (link.url, link.title) == (f"{SITE}/1?a=1&b=2", "Café & pier reopen")
    assert (link.published, link.language) == (NOON, "en")
    assert link.summary == ("" if listing is SITEMAP else "Back in business.")
    assert link.images == (() if listing is RDF else (CAFE,))
    if listing not in (RDF, SITEMAP):
        assert (link.authors, link.section) == (("Ada Quill",), "Town")


@pytest.mark.parametrize(
    ("content", "content_type"),
    [
        (RSS.encode("utf-8-sig"), "text/html"),
        (RSS.replace("utf-8", "utf-16").encode("utf-16"), ""),
        (RSS.replace("utf-8", "iso-8859-1").encode("latin-1"), "text/xml"),
        (RSS.encode("cp1252"), ""),
        (RSS.partition("\n")[2].encode("cp1252"), "application/xml; charset=windows-1252"),
        ("\n\n" + RSS, ""),
        ("<b>Warning</b>: headers already sent<br>\n" + RSS, ""),
        ("<!-- not <html> -->" + RSS.partition("\n")[2], ""),
        (RSS.replace("&amp;", "&"), ""),
        (RSS.replace("é", "&eacute;"), ""),
        (RSS.replace("<channel>", "<channel><title>\x0b&#xD800;&#99999999999;</title>"), ""),
        (RSS.removesuffix("</channel></rss>"), ""),
        (gzip.compress(RSS.encode()), "application/gzip"),
    ],
    ids=range(13),
)
def test_an_untidy_feed_reads_like_a_clean_one(content, content_type):
    assert read(content, content_type=content_type) == read(RSS)


def media(tag, url, inside="", **attributes):
    others = "".join(f' {name}="{value}"' for name, value in attributes.items())
    return f'<media:{tag} url="{url}"{others}>{inside}</media:{tag}>'


def media_text(tag, text):
    return f"<media:{tag}>{text}</media:{tag}>"


@pytest.mark.parametrize(
    ("extra", "expected"),
    [
        (
            media("content", "/a.jpg", media_text("description", "One.") + media_text("credit", "Ada"))
            + media("content", "/b.jpg", media_text("text", "Two - (Bo)") + media_text("credit", "Bo")),
            [("/a.jpg", "One.", "Ada"), ("/b.jpg", "Two", "Bo")],
        ),
        (media("content", "/a.jpg") + media_text("description", "One."), [("/a.jpg", "One.", "")]),
        (media("content", "/a.jpg", media_text("title", "The pier")), [("/a.jpg", "The pier", "")]),
        (media("content", "/a.jpg", media_text("title", "IMG_2041")), [("/a.jpg", "", "")]),
        (
            media_text(
                "group", media("content", "/s.jpg", width=300) + media("content", "/l.jpg", width=900)
            ),
            [("/l.jpg", "", "")],
        ),
        (
            media("content", "/a.jpg?w=140", width=140) + media("content", "/a.jpg?w=460", width=460),
            [("/a.jpg?w=460", "", "")],
        ),
        (
            media("content", "/image?id=1") + media("content", "/image?id=2"),
            [("/image?id=1", "", ""), ("/image?id=2", "", "")],
        ),
        (
            media("thumbnail", "/s.jpg", width=144) + media("thumbnail", "/l.jpg", width=992),
            [("/l.jpg", "", "")],
        ),
        (media("content", "/v.mp4", media("thumbnail", "/still.jpg")), [("/still.jpg", "", "")]),
        ('<enclosure url="/a.jpg" type="image/jpeg"/>', [("/a.jpg", "", "")]),
        ('<enclosure url="/show" type="audio/mpeg"/>', []),
        (media("thumbnail", "/avatar.png", width=30) + media("content", "data:image/png;base64,AA"), []),
    ],
    ids=range(12),
)
def test_photos_keep_their_own_captions_and_credits(extra, expected):
    (link,) = read(feed(item("/1", extra)).body).links
    assert [(each.url.removeprefix(SITE), each.caption, each.credit) for each in link.images] == expected
    assert (link.title, link.summary) == ("As listed", "")


def test_an_unclosed_tag_does_not_move_photos_between_entries():
    entries = (
        item(f"/{n}", f"<description>a<br>b</description>{media('content', f'/{n}.jpg')}") for n in "12"
    )
    links = read(feed(*entries).body).links
    assert [[image.url for image in link.images] for link in links] == [[f"{SITE}/1.jpg"], [f"{SITE}/2.jpg"]]


def test_an_overgrown_entry_is_cut_down():
    photos = "".join(media("content", f"/{n}.jpg") for n in range(100))
    (link,) = read(feed(item("/1", f"<description>{'word ' * 9000}</description>{photos}")).body).links
    assert (len(link.summary), link.summary[-5:], len(link.images)) == (2000, "word…", 30)


def test_entities_are_neither_expanded_nor_fetched(tmp_path):
    (tmp_path / "secret").write_text("classified")
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">\n' for n in range(9))
    doctype = f'<!DOCTYPE rss [\n<!ENTITY e0 "ha">\n{laughs}<!ENTITY s SYSTEM "{tmp_path}/secret">]>'
    entry = item(
        "/1", "<description>&e9; &s;</description>" + media("content", "/a.jpg", media_text("text", "&s;"))
    )
    links = repr(read(doctype + feed(entry).body).links)
    assert "haha" not in links
    assert "classified" not in links


def test_a_sitemap_index_gives_its_news_first_and_then_its_newest():
    dates = {"old": "2020-01-01", "a": "2026-03-01", "b": "2026-03-02", "news": "2026-02-27"}
    entries = (
        f"<sitemap><loc>/{name}</loc><lastmod>{day}</lastmod></sitemap>" for name, day in dates.items()
    )
    children = read(f"<sitemapindex>{''.join(entries)}</sitemapindex>").children
    assert children == (f"{SITE}/news", f"{SITE}/b", f"{SITE}/a")


def test_a_front_page_gives_only_links_that_may_be_articles():
    page = """<html><nav><a href="/us-and-canada">Region</a></nav>
      <h2><a href="/fire">Mill burns</a></h2><a href="/fire#comments">Nine people have commented</a>
      <a href="/2026/03/02/flood"><img src="/flood.jpg"></a>
      <a href="//www.news.example/vote-set-for-may">More</a>
      <a href="/sport">Sport</a><a href="/tag/2026">2026</a><a href="?page=2">Older</a><a href="/">Home</a>
      <a href="https://ads.example/buy-this-now">Buy</a>
      <a href="mailto:a@news.example">Write to the editor</a>
      <footer><a href="/how-we-use-cookies">Cookies</a></footer></html>"""
    keys = [link.key.removeprefix("news.example") for link in read(page, "/town").links]
    assert keys == ["/fire", "/2026/03/02/flood", "/vote-set-for-may"]


@pytest.mark.parametrize(
    ("path", "chosen"), [("/", ["/feed"]), ("/sport/", ["/sport/feed"]), ("/science", [])]
)
def test_a_section_page_takes_only_a_feed_of_its_own(path, chosen):
    feeds = ("/comments/feed", "/feed", "/sport/feed")
    links = "".join(f'<link rel="alternate" type="application/rss+xml" href="{each}">' for each in feeds)
    listing = read(f'<html><head>{links}</head><a href="/2026/1">News</a></html>', path)
    assert listing.children == tuple(SITE + each for each in chosen)


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (gzip.compress(b" " * 2 * 10**6), "too large"),
        (b"\x1f\x8bnot gzip", "damaged download"),
        ('{"items": [', "damaged JSON"),
        ('{"error": "no"}', "no JSON Feed"),
        ("", "no feed and no article links"),
    ],
    ids=range(5),
)
def test_what_is_no_listing_is_refused(content, reason):
    with pytest.raises(UnreadableError, match=reason):
        read(content)


def check_links(content):
    try:
        links = read(content).links
    except UnreadableError:
        return
    for link in links:
        assert all(each.url.startswith(("http://", "https://")) for each in (link, *link.images))
        (link.title + link.summary + link.section).encode()


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    st.sampled_from([RSS, ATOM, RDF, JSON, SITEMAP]),
    st.integers(0, 700),
    st.integers(0, 40),
    st.binary(max_size=6) | st.sampled_from([b"<", b"&#0;", b"]]>", b"</item>", b"<entry>", b"//[", b'"']),
)
def test_a_damaged_listing_is_read_or_refused(listing, start, length, patch):
    content = listing.encode()
    check_links(content[:start] + patch + content[start + length :])


@settings(derandomize=True, deadline=None)
@given(
    st.sampled_from([*JSON_ITEM, "id", "image", "author"]),
    st.recursive(st.none() | st.integers() | st.text() | st.just("\ud800"), st.lists, max_leaves=3),
)
def test_a_json_feed_may_hold_anything_anywhere(name, value):
    check_links(json.dumps({"items": [JSON_ITEM | {name: value}, value]}))
