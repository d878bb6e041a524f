from datetime import UTC, datetime, timedelta

from crawler.records import ArticleFound, ArticleLink, CrawledArticle
from newsblaster.store import found_articles, sources
from tests.newsblaster.site.newsroom import open_newsroom


def test_an_article_published_during_the_run_keeps_its_date_but_a_future_one_does_not(tmp_path):
    now, source = datetime.now(UTC), "http://gazette.test"
    with open_newsroom(tmp_path) as room:
        sources.register(room.archive, source, "Gazette", "")
        for minutes in -5, 60:
            url = f"{source}/{minutes}"
            article = CrawledArticle(url, url, "Levee breaks", now + timedelta(minutes=minutes))
            found = ArticleFound(ArticleLink(url, url, source), article)
            found_articles.save(room.archive, found, now - timedelta(minutes=10))
        assert room.archive.column("SELECT published NOTNULL FROM articles ORDER BY id") == [1, 0]
