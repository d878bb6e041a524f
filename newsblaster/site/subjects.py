"""The people and places by which a reader can follow or mute a story or a photo."""

from collections import Counter
from collections.abc import Iterable

from newsblaster.site import paths
from newsblaster.site.name_links import topic_of
from newsblaster.store import names
from newsblaster.store.archive import Archive
from newsblaster.store.articles import ArticleMetadata
from newsblaster.store.names import Name

MAX_SUBJECTS = 30  # of one story or photo


def list_subjects(found: Iterable[Name]) -> list[str]:
    """Returns the commonest names as "person:KEY" or "place:KEY", where KEY is that of the name's page."""
    topics = Counter(filter(None, map(topic_of, found)))
    return [paths.subject(topic) for topic, _ in topics.most_common(MAX_SUBJECTS)]


def list_story_subjects(archive: Archive, story: int, reports: Iterable[ArticleMetadata]) -> list[str]:
    by_article = names.get_by_story(archive, story)
    return list_subjects(name for report in reports for name in by_article[report.id])
