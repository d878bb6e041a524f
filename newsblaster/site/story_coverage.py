"""What a story's page says of its coverage: who was first, who is absent, and whom and where it names."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from newsblaster.site.context import RenderContext
from newsblaster.site.coverage import build_coverage, section_topic
from newsblaster.site.display_labels import display_section
from newsblaster.site.name_links import NameLink, dependencies_of, display_name, has_page
from newsblaster.store import effective_labels, publication_times
from newsblaster.store.articles import ArticleMetadata
from newsblaster.store.manifest import coverage
from newsblaster.store.publication_times import FirstReport

MAX_NAMES = 12


class StoryCoverage(NamedTuple):
    first: list[FirstReport]  # several if the times cannot tell; none if one outlet has the story alone
    edition: str
    absent: list[str]  # the outlets with other stories in that edition's section
    names: list[NameLink]
    dependencies: set[str]


def build_story_coverage(
    context: RenderContext, story: int, reports: Sequence[ArticleMetadata]
) -> StoryCoverage:
    outlets, edition = {report.outlet for report in reports}, max(report.edition for report in reports)
    section = display_section(context.config.tasks, effective_labels.get_by_task(context.archive, story))
    topic, links = section_topic(edition, section), _build_links(context, story)
    return StoryCoverage(
        publication_times.get_first_reports(context.archive, story) if len(outlets) > 1 else [],
        edition,
        [outlet for outlet in coverage.get_outlets(context.manifest, topic) if outlet not in outlets],
        links,
        {topic, *dependencies_of(links)},
    )


def _build_links(context: RenderContext, story: int) -> list[NameLink]:
    """Returns the names that most of a story's articles have, people first."""
    counts: Counter[str] = Counter()
    spellings: dict[str, str] = {}
    # The manifest lacks a story that is rendered from the archive.
    for row in sorted(coverage.get_by_story(context.manifest, story) or build_coverage(context, story)):
        if row.name:
            counts[row.topic] += row.articles
            spellings.setdefault(row.topic, row.name)
    links = []
    for topic, _ in counts.most_common(MAX_NAMES):
        kind, name = topic.partition("/")[0], spellings[topic]
        page = topic if has_page(context, topic) else None
        links.append(NameLink(kind, display_name(context, kind, name), name, page, topic))
    return sorted(links, key=lambda link: link.kind)
