"""The sample outlets as a web application, each under a path of its own."""

from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

from flask import Flask, Response, abort, render_template, request

from newsblaster.demo import photos
from newsblaster.demo.content import DemoArticle, DemoOutlet, load_articles, load_outlets

MEDIA_TYPES = {
    "rss.xml": "application/rss+xml",
    "atom.xml": "application/atom+xml",
    "feed.json": "application/feed+json",
    "news-sitemap.xml": "application/xml",
    "index.html": "text/html",
}


class OutletApp:
    def __init__(self, started: datetime | None = None) -> None:
        self.day = 2
        self.outlets = load_outlets()
        self._articles = load_articles()
        self._started = (started or datetime.now(UTC)).replace(second=0, microsecond=0)
        self.app = Flask(__name__, static_folder=None)
        self.app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
        self.app.jinja_env.filters.update(
            published=self._published, byline=self._byline, credit=photos.credit, rfc822=format_datetime
        )
        self.app.add_url_rule("/robots.txt", "robots", self._robots)
        self.app.add_url_rule("/<site>/", "front", self._listing)
        self.app.add_url_rule("/<site>/<name>", "listing", self._listing)
        self.app.add_url_rule("/<site>/pictures/<name>.<extension>", "image", self._image)
        self.app.add_url_rule("/<site>/<path:path>", "article", self._article)

    def _robots(self) -> Response:
        return _reply(render_template("robots.txt"), "text/plain")

    def _listing(self, site: str, name: str = "index.html") -> Response:
        outlet = self._outlet(site)
        if name not in (outlet.listing, "index.html"):
            abort(404)
        return _reply(
            render_template(name, outlet=outlet, articles=self._published_by(site)), MEDIA_TYPES[name]
        )

    def _article(self, site: str, path: str) -> Response:
        article = next(
            (article for article in self._published_by(site) if article.path == path), None
        ) or abort(404)
        return _reply(
            render_template("article.html", outlet=self._outlet(site), article=article), "text/html"
        )

    def _image(self, site: str, name: str, extension: str) -> Response:
        outlet = self._outlet(site)
        if extension != outlet.image_format or not any(name in a.captions for a in self._published_by(site)):
            abort(404)
        return _reply(photos.rendition(name, outlet), f"image/{extension}")

    def _outlet(self, site: str) -> DemoOutlet:
        return self.outlets.get(site) or abort(404)

    def _published_by(self, site: str) -> list[DemoArticle]:
        return [a for a in self._articles if site in (a.outlet, a.reprinted_by) and a.day <= self.day]

    def _published(self, article: DemoArticle, outlet: DemoOutlet) -> datetime:
        reprint_delay = timedelta(minutes=0 if outlet.id == article.outlet else 40)
        return self._started - timedelta(hours=article.hours_ago) + reprint_delay

    def _byline(self, article: DemoArticle) -> str:
        reporters = self.outlets[article.outlet].reporters
        return reporters[len(article.story) % len(reporters)]  # one reporter stays with a story


def _reply(body: str | bytes, media_type: str) -> Response:
    response = Response(body, mimetype=media_type)
    response.add_etag()
    response.make_conditional(request)
    return response
