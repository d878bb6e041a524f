"""Fills an archive with nights that never ran: synthetic news, with made-up vectors, labels and keywords."""

import io
import random
from collections import defaultdict
from functools import cache

import numpy as np
from synthetic_news import picture, reports

from crawler.extract import ArticleImage
from crawler.records import ArticleFound, ArticleLink, CrawledArticle, Thumbnails
from newsblaster.store import (
    annotations,
    articles,
    classification_queue,
    editions,
    effective_labels,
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
from pipeline.encoders.encoders import STORED_AS
from pipeline.encoders.repository import ModelRepository
from pipeline.files import content_key
from pipeline.text import opening

DIMENSIONS = {"sentence": 384, "photo": 768, "prompt": 768}
KEYWORDS = sorted(set(SYNONYMS.values()))
dice, noise = random.Random(0), np.random.default_rng(0)


def add_night(config, count, now):
    """The archive must have had one real run, which gives it its models."""
    by_story = defaultdict(list)
    for report in reports(count, now):
        by_story[report.story].append(report)
    with open_archive(config.data) as archive, archive.transaction():
        editions.reopen(archive, date := config.edition_date(now), now)
        told = [_add_story(archive, config, members, date, now) for members in by_story.values()]
        editions.compose(archive, date, told)
        for subject in "story", "photo":
            items = classification_queue.get_pending(archive, subject)
            for task in (task for task in config.tasks.values() if task.subject == subject):
                guesses = {item: Prediction(dice.choice(task.labels), 0.9, {}) for item in items}
                effective_labels.save_predictions(archive, task, guesses)
            effective_labels.reclassify(archive, config.tasks, items)
            classification_queue.remove(archive, items)
        _annotate(archive)


def _add_story(archive, config, members, date, now):
    story, shown = stories.get_next_id(archive), {}
    for report in members:
        url = f"https://past.example{report.path}"
        image = ArticleImage(f"{url}.jpg", report.caption)
        article = CrawledArticle(
            url, url, report.title, report.published, language="en", text=report.text, images=(image,)
        )
        articles.add(
            archive, ArticleFound(ArticleLink(url, url, config.sources[report.outlet].url), article), now
        )
        stories.assign_articles(archive, {(number := archive.value("SELECT max(id) FROM articles")): story})
        for text in opening(report.title, report.text), report.caption:
            _put_vector(archive, config.text_model, "sentence", text.encode())
        _put_vector(archive, config.image_model, "prompt", report.caption.encode())
        if report.photo not in shown:
            shown[report.photo] = _add_photo(archive, config, report.photo, now)
        photos.attach(archive, image.url, shown[report.photo])
    summary = [{"text": line, "article": number} for line in report.text.split("\n")[:2]]
    story_versions.save_summary(
        archive, date, NewStoryVersion(story, report.title, summary, [], len(members))
    )
    return story


def _add_photo(archive, config, name, now):
    content = _tiny_picture() + name.encode()  # a file of its own, which takes little room
    _put_vector(archive, config.image_model, "photo", content)
    keys = [dice.getrandbits(24) for _ in range(49)]
    return photos.add(
        archive, Thumbnails(content_key(content), 900, 600, content, content), keys, _fingerprint(), now
    )


def _annotate(archive):
    due = photo_revisions.get_between(
        archive, annotations.get_state(archive).through, last := photo_revisions.get_last_number(archive)
    )
    for photo in photo_revisions.get_current(archive, due):
        words = dice.sample(KEYWORDS, 4)
        regions = NamedRegions(np.zeros((28, 28), np.uint8), (words[0],))
        annotations.save(
            archive, photo, Annotation([Keyword(word, dice.uniform(0.5, 1)) for word in words], regions)
        )
        annotations.save_caption_terms(archive, photo.photo, CaptionTerms(tuple(words[:2])))
    annotations.set_last_revision(archive, last)


def _put_vector(archive, model, kind, content):
    vector = noise.normal(size=DIMENSIONS[kind])
    packed = (vector / np.linalg.norm(vector)).astype(STORED_AS).tobytes()
    StoredVectorCache(archive).put(f"{ModelRepository(model).stamp}/{kind}", {content_key(content): packed})


@cache
def _tiny_picture():
    picture("past", 48).save(buffer := io.BytesIO(), "WEBP")
    return buffer.getvalue()


@cache
def _fingerprint():
    return fingerprint(picture("past", 400)).data
