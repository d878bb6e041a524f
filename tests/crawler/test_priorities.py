"""What will lead the front page is fetched first."""

from datetime import UTC, datetime, timedelta

from crawler.crawl import crawl
from crawler.records import ArticleLink, CrawlPolicy, CrawlSource, NoSeenUrls, Plan
from crawler.spiders.priorities import LEAD_PHOTO_LAG, HeadlineIndex
from tests.crawler.publisher import PHOTO, feed
from tests.loopback import Reply, Site


def link(title, source="a", hours=1, **fields):
    return ArticleLink(title, title, source, title, datetime.now(UTC) - timedelta(hours=hours), **fields)


def test_links_rank_by_other_sources_then_by_placement_and_age():
    ranked = [
        link("Ferry runs aground off Port Maren", hours=9),
        link("Council approves budget", hours=5, position=1),
        link("Rovers win the cup"),
        link("Comet passes Jupiter", hours=5),
        link("Bank raises rates", hours=0, failures=1),
    ]
    index = HeadlineIndex()
    index.add([*ranked, link("Maren ferry aground in fog", "b"), link("Comet passes Jupiter again")])
    assert index.rank(ranked[::-1]) == ranked


def test_lead_photos_go_among_the_pages_and_before_any_other_photo():
    numbers, text = (
        range(LEAD_PHOTO_LAG + 8),
        "<p>The council met on Monday and agreed on a new budget.</p>" * 5,
    )
    with Site() as site:
        for n in numbers:
            names = [f"/{n}-{position}.jpg" for position in range(3 * (n < 3))]
            figures = "".join(
                f'<figure><img src="{name}"><figcaption>Mayor {name}</figcaption></figure>' for name in names
            )
            site.routes |= dict.fromkeys(names, PHOTO)
            site.routes[f"/{n}"] = Reply(
                f"<html><article><h1>Report {n}</h1>{figures}{text}</article></html>"
            )
        site.routes["/feed"] = feed(
            *(f"<item><title>Report {n}</title><link>/{n}</link></item>" for n in numbers)
        )
        list(crawl(Plan((CrawlSource(site.url("/feed")),), NoSeenUrls(), CrawlPolicy(delay=0.01))))
    paths = [hit.path for hit in site.hits]
    assert [path[-5] for path in paths if path.endswith(".jpg")] == [*"000111222"]
    assert paths.index(f"/{LEAD_PHOTO_LAG - 2}") < paths.index("/0-0.jpg") < paths.index(f"/{numbers[-1]}")
