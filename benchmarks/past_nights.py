"""Fills an archive with nights that never ran: synthetic news, with made-up vectors, labels and keywords."""

import io
import random
from collections import defaultdict
from functools import cache

import numpy as np
from synthetic_news import picture, reports

from crawler.extract import Image
from crawler.records import Article, ArticleFound, Lead, Thumbnails
from newsblaster.store import annotations, articles, editions, filings, photos, revisions, stories, unsorted
from newsblaster.store.archive import open_archive
from newsblaster.store.stories import Installment
from newsblaster.store.vectors import StoredVectors
from pipeline.annotate.default.vocabulary import SYNONYMS
from pipeline.annotate.records import Annotation, Keyword, NamedRegions, Wording
from pipeline.categorize.records import Prediction
from pipeline.encoders.encoders import STORED_AS
from pipeline.encoders.repository import Repository
from pipeline.features.copies import fingerprint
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
            items = unsorted.of(archive, subject)
            for task in (task for task in config.tasks.values() if task.subject == subject):
                guesses = {item: Prediction(dice.choice(task.labels), 0.9, {}) for item in items}
                filings.save_predictions(archive, task, guesses)
            filings.refile(archive, config.tasks, items)
            unsorted.remove(archive, items)
        _annotate(archive)


def _add_story(archive, config, members, date, now):
    story, shown = stories.next_id(archive), {}
    for report in members:
        url = f"https://past.example{report.path}"
        image = Image(f"{url}.jpg", report.caption)
        article = Article(
            url, url, report.title, report.published, language="en", text=report.text, images=(image,)
        )
        articles.add(archive, ArticleFound(Lead(url, url, config.sources[report.outlet].url), article), now)
        stories.place(archive, {(number := archive.value("SELECT max(id) FROM articles")): story})
        for text in opening(report.title, report.text), report.caption:
            _put_vector(archive, config.text_model, "sentence", text.encode())
        _put_vector(archive, config.image_model, "prompt", report.caption.encode())
        if report.photo not in shown:
            shown[report.photo] = _add_photo(archive, config, report.photo, now)
        photos.attach(archive, image.url, shown[report.photo])
    summary = [{"text": line, "article": number} for line in report.text.split("\n")[:2]]
    stories.tell(archive, date, Installment(story, report.title, summary, [], len(members)))
    return story


def _add_photo(archive, config, name, now):
    content = _tiny_picture() + name.encode()  # a file of its own, which takes little room
    _put_vector(archive, config.image_model, "photo", content)
    keys = [dice.getrandbits(24) for _ in range(49)]
    return photos.add(
        archive, Thumbnails(content_key(content), 900, 600, content, content), keys, _fingerprint(), now
    )


def _annotate(archive):
    due = revisions.between(archive, annotations.standing(archive).through, last := revisions.last(archive))
    for photo in revisions.of(archive, due):
        words = dice.sample(KEYWORDS, 4)
        regions = NamedRegions(np.zeros((28, 28), np.uint8), (words[0],))
        annotations.save(
            archive, photo, Annotation([Keyword(word, dice.uniform(0.5, 1)) for word in words], regions)
        )
        annotations.save_wording(archive, photo.photo, Wording(tuple(words[:2])))
    annotations.advance(archive, last)


def _put_vector(archive, model, kind, content):
    vector = noise.normal(size=DIMENSIONS[kind])
    packed = (vector / np.linalg.norm(vector)).astype(STORED_AS).tobytes()
    StoredVectors(archive).put(f"{Repository(model).stamp}/{kind}", {content_key(content): packed})


@cache
def _tiny_picture():
    picture("past", 48).save(buffer := io.BytesIO(), "WEBP")
    return buffer.getvalue()


@cache
def _fingerprint():
    return fingerprint(picture("past", 400)).data
