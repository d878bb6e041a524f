"""Fills a real archive through the store, as the stages would, but with made-up news and no models."""

import hashlib
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import cache
from io import BytesIO
from itertools import count

from PIL import Image as Pillow

from crawler.extract import ArticleImage
from crawler.records import ArticleFound, ArticleLink, CrawledArticle, Thumbnails
from newsblaster import labelling
from newsblaster.config import Config, load_config
from newsblaster.site import publish
from newsblaster.store import (
    articles,
    changes,
    editions,
    effective_labels,
    found_articles,
    photo_appearances,
    photos,
    sources,
    stories,
    story_versions,
)
from newsblaster.store.archive import Archive, open_archive
from pipeline.classify.records import Prediction

CONFIG = """
[[sources]]
name = "Gazette"
url = "http://gazette.test/feed"

[schedule]
timezone = "UTC"
"""
LABELS = {"setting": "outdoor", "event": "disaster", "disaster": "wreckage", "politics": "meeting"}


@cache
def webp(width, height):
    buffer = BytesIO()
    Pillow.new("RGB", (width // 10, height // 10), "slategray").save(buffer, "WEBP")
    return buffer.getvalue()


def thumbnails(name, width=1200, height=800):
    content = webp(width, height) + str(name).encode()
    return Thumbnails(hashlib.sha256(content).hexdigest(), width, height, content, content)


@dataclass
class Newsroom:
    config: Config
    archive: Archive
    now: datetime = datetime(2024, 3, 1, 5, tzinfo=UTC)
    numbers: count = field(default_factory=count)

    @property
    def output(self):
        return self.config.output

    @property
    def today(self):
        return self.now.date().isoformat()

    def configure(self, more):
        self.config.path.write_text(CONFIG + more)
        self.config = load_config(self.config.path)

    def photo(self, width=1200, height=800, confidence=0.9, **labels):
        photo = photos.add(self.archive, thumbnails(next(self.numbers), width, height), [], b"", self.now)
        for task, label in (LABELS | labels).items():
            self.predict(photo, task, label, confidence)
        return photo

    def report(
        self, story=None, title="Levee breaks", outlet="Gazette", shows=(), caption="A levee.", **fields
    ):
        """Adds an article with the photos in `shows` to a story, or to a new one. Returns the story's id."""
        number, source = next(self.numbers), f"http://{hashlib.md5(outlet.encode()).hexdigest()}.test"
        sources.register(self.archive, source, outlet, "")
        url = fields.pop("url", f"{source}/{number}")
        images = tuple(ArticleImage(url=f"{url}/{photo}", caption=caption, credit="Pool") for photo in shows)
        published = self.now - timedelta(hours=4) + timedelta(seconds=number % 10_000)
        text = fields.pop("text", f"Report {number} tells of it.\nOnly the publisher has the remainder.")
        article = CrawledArticle(url, url, title, published, text=text, images=images, **fields)
        found_articles.save(self.archive, ArticleFound(ArticleLink(url, url, source), article), self.now)
        for image, photo in zip(images, shows, strict=True):
            photos.attach(self.archive, image.url, photo)
        story = story or stories.get_next_id(self.archive)
        stories.assign_articles(
            self.archive, {self.archive.value("SELECT id FROM articles WHERE url = ?", url): story}
        )
        return story

    def tell(self, story, section="world", confidence=0.9):
        """Summarizes a story with the first line of each of its first articles, and classifies it."""
        story_articles = articles.get_by_story(self.archive, story)
        cited = [
            {"text": article.text.partition("\n")[0], "article": article.id} for article in story_articles
        ]
        news = cited[-1:] if story_versions.get_earlier_sentences(self.archive, story, self.today) else []
        editions.reopen(self.archive, self.today, self.now)
        version = story_versions.NewStoryVersion(
            story, story_articles[-1].title, cited[:3], news, len(story_articles)
        )
        story_versions.save_summary(self.archive, self.today, version)
        if section:
            self.predict(story, "section", section, confidence)
        return story

    def story(self, section="world", confidence=0.9, **fields):
        """Adds a summarized story of one article, and returns its id."""
        return self.tell(self.report(**fields), section, confidence)

    def predict(self, item, task, label, confidence=0.9, evidence=()):
        prediction = Prediction(label, confidence, {}, evidence)
        effective_labels.save_predictions(self.archive, self.config.tasks[task], {str(item): prediction})
        effective_labels.reclassify(self.archive, self.config.tasks, [str(item)])

    def label(self, item, task, label):
        labelling.add_editor_labels(
            self.archive, self.config.tasks, [labelling.ProposedLabel(str(item), task, label)]
        )

    def remove_photo(self, photo):
        for table, column in ("images", "photo"), ("effective_labels", "item"), ("photos", "id"):
            self.archive.db.execute(f"DELETE FROM {table} WHERE {column} = ?", (photo,))
        changes.add(self.archive, "photo", [photo])

    def remove_story(self, story):
        db = self.archive.db
        changes.add(self.archive, "photo", photo_appearances.get_photo_ids(self.archive, [story]))
        changes.add(self.archive, "story", [story])
        for table in "images", "addresses":
            db.execute(
                f"DELETE FROM {table} WHERE article IN (SELECT id FROM articles WHERE story = ?)", (story,)
            )
        for table in "articles", "story_versions", "edition_stories":
            db.execute(f"DELETE FROM {table} WHERE story = ?", (story,))
        db.execute("DELETE FROM effective_labels WHERE item = ?", (str(story),))
        db.execute("UPDATE stories SET follows = NULL WHERE follows = ?", (story,))

    def compose(self):
        listed = editions.get_candidates(self.archive, self.today, self.now - timedelta(hours=48))
        editions.reopen(self.archive, self.today, self.now)
        editions.compose(self.archive, self.today, [found.story for found in listed])

    def publish(self):
        return publish(self.config, self.archive)

    def night(self, days_on=1):
        """Composes and publishes the edition, advances the clock, and returns the count of files written."""
        self.compose()
        self.now += timedelta(days=days_on)
        return self.publish()


@contextmanager
def open_newsroom(folder):
    (folder / "config.toml").write_text(CONFIG)
    config = load_config(folder / "config.toml")
    with open_archive(config.data) as archive:
        archive.db.execute("PRAGMA synchronous = OFF")
        yield Newsroom(config, archive)
