"""Fills an archive as if by earlier runs: synthetic news with made-up vectors, labels, keywords and names."""

import io
import random
from collections import defaultdict
from functools import cache
from itertools import cycle, islice
from urllib.parse import urljoin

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
    genres,
    names,
    naming_queue,
    photo_revisions,
    photos,
    stories,
    story_versions,
)
from newsblaster.store.archive import open_archive
from newsblaster.store.items import article_item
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
COUNTRIES = "US", "GB", "FR", "DE", "CN", "IN", "UA", "BR", "JP", "MX", "EG", "AU"
SUMMARY_SENTENCES = 4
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
        for subject in "article", "story", "photo":
            items = classification_queue.get_pending(archive, subject)
            for task in (task for task in config.tasks.values() if task.subject == subject):
                choices = [genres.NEWS] if subject == "article" else task.labels
                guesses = {item: Prediction(rng.choice(choices), 0.9, {}) for item in items}
                effective_labels.save_predictions(archive, task, guesses)
            effective_labels.reclassify(archive, config.tasks, items)
            classification_queue.remove(archive, items)
        _annotate(archive)


def _add_story(archive, config, story_articles, date, now):
    story, shown, stored = stories.get_next_id(archive), {}, {}
    for article in story_articles:
        source = config.sources[article.outlet].url
        url = urljoin(source, article.path)  # on loopback, as a later run may read it again
        image = ArticleImage(f"{url}.jpg", article.caption)
        crawled = CrawledArticle(
            url, url, article.title, article.published, language="en", text=article.text, images=(image,)
        )
        found_articles.save(archive, ArticleFound(ArticleLink(url, url, source), crawled), now)
        stories.assign_articles(archive, {(number := archive.value("SELECT max(id) FROM articles")): story})
        for text in opening(article.title, article.text), article.caption:
            _put_vector(archive, config.text_model, "sentence", text.encode())
        _put_vector(archive, config.image_model, "prompt", article.caption.encode())
        if article.photo not in shown:
            shown[article.photo] = _add_photo(archive, config, article.photo, now)
        photos.attach(archive, image.url, shown[article.photo])
        stored[number] = article
    summary = [
        {"text": stored[cited].text.split("\n")[line].partition(". ")[0] + ".", "article": cited}
        for line, cited in enumerate(islice(cycle(stored), SUMMARY_SENTENCES))
    ]
    languages = dict.fromkeys(stored, "en")
    version = NewStoryVersion(story, article.title, summary, [], len(stored), number, languages=languages)
    story_versions.save_summary(archive, date, version)
    _add_names(archive, [*map(article_item, stored), *shown.values()])
    return story


def _add_names(archive, items):
    """Gives a story's articles and photos the same names. As in the news, a few recur and most are rare."""
    found = [
        names.make(names.PERSON, f"Jo {_recurring_word(50_000)}"),
        names.make(names.PLACE, _recurring_word(5_000)),
        names.make(names.COUNTRY, rng.choice(COUNTRIES)),
    ]
    for item in items:
        names.save(archive, item, found)
    naming_queue.remove(archive, items)


def _recurring_word(vocabulary_size):
    """Draws a word by Zipf's law."""
    letters = random.Random(int(vocabulary_size ** rng.random()))
    return "".join(letters.choice("bdklmnprstv") + letters.choice("aeiou") for _ in range(4)).title()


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
