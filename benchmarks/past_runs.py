"""Fills an archive as if by earlier runs: synthetic news, with made-up vectors, labels and keywords."""

import io
import random
from collections import defaultdict
from functools import cache

import numpy as np
from synthetic_news import make_articles, make_image

from crawler.extract import ArticleImage
from crawler.records import ArticleFound, ArticleLink, CrawledArticle, Thumbnails
from newsblaster.store import (
    annotations,
    classification_queue,
    editions,
    effective_labels,
    found_articles,
    photo_revisions,
    photos,
    stories,
    story_versions,
)
from newsblaster.store.archive import open_archive
from newsblaster.store.story_versions import NewStoryVersion
from newsblaster.store.vectors import StoredVectorCache
from pipeline.annotate.default.vocabulary import SYNONYMS
from pipeline.annotate.records import Annotation, CaptionTerms, Keyword, NamedRegions
from pipeline.classify.records import Prediction
from pipeline.duplicates import fingerprint
from pipeline.encoders.cache import encoder_key
from pipeline.encoders.repository import ModelRepository
from pipeline.encoders.vectors import STORAGE_DTYPE
from pipeline.files import content_key
from pipeline.text import opening

DIMENSIONS = {"sentence": 384, "photo": 768, "prompt": 768}
KEYWORDS = sorted(set(SYNONYMS.values()))
rng, noise = random.Random(0), np.random.default_rng(0)


def add_past_run(config, count, now):
    """Adds one run's articles. The archive must have had a real run, which gives it its models."""
    by_story = defaultdict(list)
    for article in make_articles(count, now):
        by_story[article.story].append(article)
    with open_archive(config.data) as archive, archive.transaction():
        editions.reopen(archive, date := config.edition_date(now), now)
        story_ids = [
            _add_story(archive, config, story_articles, date, now) for story_articles in by_story.values()
        ]
        editions.compose(archive, date, story_ids)
        for subject in "story", "photo":
            items = classification_queue.get_pending(archive, subject)
            for task in (task for task in config.tasks.values() if task.subject == subject):
                guesses = {item: Prediction(rng.choice(task.labels), 0.9, {}) for item in items}
                effective_labels.save_predictions(archive, task, guesses)
            effective_labels.reclassify(archive, config.tasks, items)
            classification_queue.remove(archive, items)
        _annotate(archive)


def _add_story(archive, config, story_articles, date, now):
    story, shown = stories.get_next_id(archive), {}
    for article in story_articles:
        url = f"https://past.example{article.path}"
        image = ArticleImage(f"{url}.jpg", article.caption)
        crawled = CrawledArticle(
            url, url, article.title, article.published, language="en", text=article.text, images=(image,)
        )
        found_articles.save(
            archive, ArticleFound(ArticleLink(url, url, config.sources[article.outlet].url), crawled), now
        )
        stories.assign_articles(archive, {(number := archive.value("SELECT max(id) FROM articles")): story})
        for text in opening(article.title, article.text), article.caption:
            _put_vector(archive, config.text_model, "sentence", text.encode())
        _put_vector(archive, config.image_model, "prompt", article.caption.encode())
        if article.photo not in shown:
            shown[article.photo] = _add_photo(archive, config, article.photo, now)
        photos.attach(archive, image.url, shown[article.photo])
    summary = [{"text": line, "article": number} for line in article.text.split("\n")[:2]]
    story_versions.save_summary(
        archive, date, NewStoryVersion(story, article.title, summary, [], len(story_articles))
    )
    return story


def _add_photo(archive, config, name, now):
    content = _tiny_image() + name.encode()  # a file of its own, which takes little room
    _put_vector(archive, config.image_model, "photo", content)
    keys = [rng.getrandbits(24) for _ in range(49)]
    return photos.add(
        archive, Thumbnails(content_key(content), 900, 600, content, content), keys, _fingerprint(), now
    )


def _annotate(archive):
    due = photo_revisions.get_between(
        archive,
        annotations.get_state(archive).last_revision,
        last := photo_revisions.get_last_number(archive),
    )
    for photo in photo_revisions.get_current(archive, due):
        words = rng.sample(KEYWORDS, 4)
        regions = NamedRegions(np.zeros((28, 28), np.uint8), (words[0],))
        annotations.save(
            archive, photo, Annotation([Keyword(word, rng.uniform(0.5, 1)) for word in words], regions)
        )
        annotations.save_caption_terms(archive, photo.photo, CaptionTerms(tuple(words[:2])))
    annotations.set_last_revision(archive, last)


def _put_vector(archive, model, kind, content):
    vector = noise.normal(size=DIMENSIONS[kind])
    packed = (vector / np.linalg.norm(vector)).astype(STORAGE_DTYPE).tobytes()
    StoredVectorCache(archive).put(
        encoder_key(ModelRepository(model).stamp, kind), {content_key(content): packed}
    )


@cache
def _tiny_image():
    make_image("past", 48).save(buffer := io.BytesIO(), "WEBP")
    return buffer.getvalue()


@cache
def _fingerprint():
    return fingerprint(make_image("past", 400)).data
