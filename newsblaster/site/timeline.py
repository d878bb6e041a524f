"""A story's days, and the stories that come before and after it."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from newsblaster.site.alternatives import list_headlines
from newsblaster.site.context import RenderContext
from newsblaster.site.quotes import Quote, QuoteBudget, find_headline_source
from newsblaster.store import genres, stories
from newsblaster.store.articles import ArticleMetadata
from newsblaster.store.stories import StoredStory
from newsblaster.store.story_versions import StoryVersion

MAX_LINKED_STORIES = 10  # in each direction; the last one's page goes on from there


class TimelineEntry(NamedTuple):
    """What was published on one day."""

    edition: str  # the first that had any of it
    is_published: bool  # whether that edition has pages
    title: str
    news: list[Quote]
    reports: list[ArticleMetadata]
    day: str
    headline_source: ArticleMetadata

    @property
    def headlines(self) -> list[Quote]:
        return list_headlines(Quote(self.title, self.headline_source), self.reports)


def build_timeline(
    context: RenderContext,
    story_articles: Sequence[ArticleMetadata],
    versions: Sequence[StoryVersion],
    budget: QuoteBudget,
) -> list[TimelineEntry]:
    by_day: defaultdict[str, list[ArticleMetadata]] = defaultdict(list)
    for article in story_articles:
        by_day[context.to_local_day(article.known_time)].append(article)
    headlines = {find_headline_source(version, story_articles).id: version.title for version in versions}
    shown = {cited["text"] for cited in versions[-1].summary + versions[-1].whats_new}
    former = [c for old in versions for c in old.whats_new or old.summary if c["text"] not in shown]

    def build_entry(day: str, reports: list[ArticleMetadata]) -> TimelineEntry:
        edition, ids = min(article.edition for article in reports), {article.id for article in reports}
        chosen = [a for a in reports if a.id in headlines] or [a for a in reports if a.genre == genres.NEWS]
        source = find_headline_source(versions[-1], chosen or reports)  # the closest to the story's headline
        news = budget.quote([cited for cited in former if cited["article"] in ids][:1])
        title = headlines.get(source.id, source.title)
        return TimelineEntry(edition, edition in context.editions, title, news, reports, day, source)

    return [build_entry(day, by_day[day]) for day in sorted(by_day)]


def find_earlier(context: RenderContext, story: StoredStory, visited: set[int]) -> list[StoredStory]:
    """Returns the chain of stories that leads to this one, oldest first, and adds their ids to `visited`."""
    chain = [story]
    while (earlier := chain[-1].follows) and earlier not in visited and len(chain) <= MAX_LINKED_STORIES:
        visited.add(earlier)
        if (found := context.get_story(earlier)) is None:
            break
        chain.append(found)
    return chain[:0:-1]


def find_later(context: RenderContext, story: StoredStory, visited: set[int]) -> list[StoredStory]:
    """Returns the first stories that follow from this one, at any remove, and adds to `visited` likewise."""
    chain, waiting = [story], list[StoredStory]()
    while len(chain) <= MAX_LINKED_STORIES:
        follow_ups = set(stories.get_follow_up_ids(context.archive, chain[-1].id)) - visited
        visited |= follow_ups
        waiting += filter(None, map(context.get_story, follow_ups))
        if not waiting:
            break
        waiting.sort(key=lambda found: (found.started, found.id))
        chain.append(waiting.pop(0))
    return chain[1:]
