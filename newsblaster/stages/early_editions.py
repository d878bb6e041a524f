"""Publishes a site's first edition while its crawl goes on, with the text model alone.

An early edition leaves its articles queued for clustering and its photos for classification. So whatever
comes next, even after a kill, makes the edition anew from all the articles. Only the stories' ids carry over.
"""

import threading
import time
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from newsblaster.stages.classify import classify_articles, classify_items
from newsblaster.stages.cluster import cluster_articles
from newsblaster.stages.context import RunContext, RunStats
from newsblaster.stages.index import index_words
from newsblaster.stages.publish import publish_site
from newsblaster.stages.summarize import summarize_stories
from newsblaster.stages.train import train_models
from newsblaster.store import editions, first_edition, regrouping
from newsblaster.store.window import MAX_STORY_AGE
from pipeline.encoders.repository import ModelRepository, cache_folder
from pipeline.errors import PipelineError

FIRST_DUE = 6  # seconds into the crawl
GROWTH = 1.4  # Each edition is due this much further into the crawl, so all cost a few times the last.
HEAD_START = 30  # seconds in which the text model has the network and the cores to itself


def wants_early_editions(context: RunContext) -> bool:
    """A crawl without a delay leaves no time to spare, and is soon over."""
    is_polite = context.config.crawl.policy.delay > 0
    return is_polite and not context.is_poll and first_edition.is_unfinished(context.archive)


class EarlyEditions:
    def __init__(self, context: RunContext) -> None:
        self._context = context
        self._early = replace(context, stats=RunStats(), is_early=True)
        self._started, self._due = time.monotonic(), float(FIRST_DUE)
        self._published = (0, 0)  # articles and photos
        config = context.config
        others = (ModelRepository(m, context.progress) for m in (config.image_model, config.name_model) if m)
        self._missing = [model for model in others if not any((cache_folder() / model.stamp).glob("*.onnx"))]
        self._has_downloaded = False
        # Dask's workers fetch the image model on first use, and there is no telling whether they have it.
        self._workers_may_download = bool(config.compute.scheduler and config.has_image_model)

    def publish_if_due(self) -> None:
        if (elapsed := time.monotonic() - self._started) >= self._due:
            self._due = GROWTH * elapsed
            self._publish()

    def has_other_models(self) -> bool:
        """Returns whether the image and name models may be used. They are downloaded in the background."""
        if time.monotonic() - self._started < HEAD_START:
            return False
        is_here = not self._missing or (not self._downloader.is_alive() and self._has_downloaded)
        return is_here and not self._workers_may_download

    def finish(self) -> None:
        """Publishes the whole crawl if the finished edition may have to wait for a model's download."""
        if (self._missing or self._workers_may_download) and self._context.stats.articles:
            downloader = self._downloader
            self._publish()
            downloader.join()

    def _publish(self) -> None:
        context, found = self._early, (self._context.stats.articles, self._context.stats.photos)
        if found == self._published:
            return
        context.now = self._context.now
        classify_articles(context)
        # Old articles make an edition only if there is no news, which the rest of the crawl may yet bring.
        newest = editions.get_newest_news_time(context.archive)
        if not newest or newest < context.now - MAX_STORY_AGE:
            return
        with regrouping.lock(context.archive):
            cluster_articles(context)
            summarize_stories(context)
        if self._published == (0, 0):  # Labels that come later are learned with the image model.
            train_models(context)
        classify_items(context)
        index_words(context)
        publish_site(context)
        self._published = found

    @cached_property
    def _downloader(self) -> threading.Thread:
        # A daemon, so that Ctrl-C need not wait. It loads no model, as ONNX Runtime would abort the exit.
        thread = threading.Thread(target=self._download, daemon=True)
        thread.start()
        return thread

    def _download(self) -> None:
        with suppress(PipelineError):  # the stage that needs the model reports it
            for model in self._missing:
                model.file("model.safetensors")
            self._has_downloaded = True
