"""Polls sites that change between crawls, with the real crawler and archive."""

from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest

from newsblaster.config import load_config
from newsblaster.stages.context import RunStats
from newsblaster.stages.runner import run_command
from newsblaster.status import get_status
from newsblaster.store import exports
from newsblaster.store.archive import open_archive
from tests.crawler.publisher import PHOTO, article, canonical, feed
from tests.loopback import Reply, Site, redirect

NOW = datetime.now(UTC)
POLLS = 5
OLD, NEW = "/news/pier-to-close", "/news/anger-as-pier-closes"
DRAFT, FINAL = "Pier to close", "Anger as pier closes"
GUID = '<guid isPermaLink="false">post</guid>'
DATE = f'<meta property="article:published_time" content="{(NOW - timedelta(hours=9)).isoformat()}">'
SIZES = "".join(f'<media:content url="/{width}.jpg" width="{width}"/>' for width in (7000, 900, 1200))


def entry(path, title=DRAFT, hours=3, extra=""):
    date = f"<pubDate>{(NOW - timedelta(hours=hours)).isoformat()}</pubDate>" if hours else ""
    return f"<item><title>{title}</title><link>{path}</link>{date}{extra}</item>"


def moving(old=OLD, new=NEW, **routes):
    """The pages have no date of their own, so that their text does not show them to be one."""
    first = {"/feed": feed(entry(old)), old: article(DRAFT)}
    return [first, {"/feed": feed(entry(new, FINAL)), new: article(FINAL)} | routes]


def reusing_guid(old_page):
    first = {"/feed": feed(entry(OLD, hours=27, extra=GUID)), OLD: article(DRAFT)}
    return [first, {"/feed": feed(entry(NEW, FINAL, extra=GUID)), NEW: article(FINAL), OLD: old_page}]


def restamping(page):
    return [{"/feed": feed(entry(OLD, hours=9 - poll)), OLD: page(poll)} for poll in range(POLLS)]


ROUTES = {  # what each site changes before each poll
    "old_redirects": moving(**{OLD: redirect(NEW, 301)}),
    "new_redirects": moving(**{NEW: redirect(OLD, 301), OLD: article(FINAL)}),
    "old_names_new": moving(**{OLD: article(FINAL, canonical(NEW))}),
    "new_names_old": moving(**{NEW: article(FINAL, canonical(OLD))}),
    "serial_number": moving(f"{OLD}-4455667", f"{NEW}-4455667"),
    "late_move": reusing_guid(Reply(status=404)),
    "unrelated": moving(),
    "reused_guid": reusing_guid(article(DRAFT)),
    "restamped": restamping(lambda poll: article(head=DATE)),
    "live": restamping(lambda poll: article(f"Storm update {poll}", DATE)),
    "undated": [
        {"/feed": feed(*(entry(f"/{n}", hours=0) for n in range(5)))}
        | {f"/{n}": article(f"Item {n}") for n in range(5)}
    ],
    "refused": [{"/feed": feed(entry(OLD)), OLD: Reply(status=403)}, {}, {}, {}, {OLD: article()}],
    "noindex": [{"/feed": feed(entry(OLD)), OLD: article(headers={"X-Robots-Tag": "noindex"})}],
    "sizes": [
        {
            "/feed": feed(entry(OLD, extra=f"<media:group>{SIZES}</media:group>")),
            OLD: article(),
            "/1200.jpg": PHOTO,
        }
    ],
}


@pytest.fixture(scope="module")
def polled(tmp_path_factory):
    path = tmp_path_factory.mktemp("polled") / "config.toml"
    with ExitStack() as stack:
        sites = {name: stack.enter_context(Site()) for name in ROUTES}
        sources = (
            f'[[sources]]\nname = "{name}"\nurl = "{site.base}/feed"\n' for name, site in sites.items()
        )
        models = '[models]\nimage = "none"\nnames = "none"\n'
        path.write_text(f"{models}[crawl]\ndelay = 0\nmax_articles_per_source = 2\n{''.join(sources)}")
        config = load_config(path)
        for poll in range(POLLS):
            for name, changes in ROUTES.items():
                sites[name].routes |= changes[poll] if poll < len(changes) else {}
            run_command(config, "crawl", RunStats(), now=NOW + timedelta(hours=5 * poll))
    with open_archive(config.data) as archive:
        rows = list(exports.export_articles(archive))
        warnings = {source.name: source.warning for source in get_status(config, archive, NOW).sources}
    articles = {name: [row for row in rows if row["source"] == name] for name in ROUTES}
    return SimpleNamespace(sites=sites, articles=articles, warnings=warnings)


@pytest.mark.parametrize(
    "name", ["old_redirects", "new_redirects", "old_names_new", "new_names_old", "serial_number", "late_move"]
)
def test_an_article_with_a_new_headline_and_address_stays_one(polled, name):
    assert [row["title"] for row in polled.articles[name]] == [FINAL]


@pytest.mark.parametrize("name", ["unrelated", "reused_guid"])
def test_another_article_does_not_replace_the_one_that_left_the_feed(polled, name):
    assert {row["title"] for row in polled.articles[name]} == {DRAFT, FINAL}


def test_a_restamped_entry_is_read_ever_less_often_unless_its_page_changes(polled):
    assert [len(polled.sites[name].requested(OLD)) for name in ("restamped", "live")] == [POLLS - 1, POLLS]


def test_an_undated_history_is_taken_once(polled):
    assert {row["title"] for row in polled.articles["undated"]} == {"Item 0", "Item 1"}


def test_a_page_is_read_after_a_long_refusal(polled):
    assert polled.articles["refused"][0]["text"]


def test_a_source_whose_pages_are_all_left_out_gets_a_warning(polled):
    assert "marked noindex" in polled.warnings["noindex"]


def test_a_feeds_photo_is_tried_from_the_smallest_useful_size_up(polled):
    assert [hit.path for hit in polled.sites["sizes"].hits if ".jpg" in hit.path] == ["/900.jpg", "/1200.jpg"]
