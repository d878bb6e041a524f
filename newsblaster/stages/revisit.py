"""Reads again the articles that the edition quotes, so that it is not published from first drafts."""

from collections import Counter
from datetime import datetime, timedelta

from crawler.urls import host_of
from newsblaster.stages.classify import classify_articles
from newsblaster.stages.cluster import cluster_articles
from newsblaster.stages.context import RunContext
from newsblaster.stages.crawl import build_plan, follow_plan
from newsblaster.stages.publish import rank_stories
from newsblaster.stages.summarize import summarize_stories
from newsblaster.store import editions, regrouping, revisits

MAX_REVISITS = 200  # in one run
MAX_REVISITS_PER_HOST = 30
MIN_AGE = timedelta(hours=1)  # of the last reading, before a page is downloaded again unconditionally


def revisit_quoted(context: RunContext) -> None:
    archive, now = context.archive, context.now
    if not (date := editions.get_latest_date(archive)):
        return
    urls = [source.url for source in context.config.active_sources]
    ranked = rank_stories(context, date, datetime.fromisoformat(editions.get_closing_time(archive, date)))
    links, per_host = [], Counter[str]()
    for link in revisits.get_quoted(archive, ranked, urls, now, MIN_AGE):
        per_host[host_of(link.url)] += 1
        if per_host[host_of(link.url)] <= MAX_REVISITS_PER_HOST:
            links.append(link)
    if links:
        follow_plan(context, build_plan(context, (), links[:MAX_REVISITS]), "Revisiting quoted articles")
        classify_articles(context)
        with regrouping.lock(archive):
            cluster_articles(context)
            summarize_stories(context)
