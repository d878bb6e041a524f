"""Places new articles in stories, tells those stories anew, and composes the edition."""

from collections.abc import Sequence

from newsblaster.batching import in_batches
from newsblaster.stages.cluster import to_story_articles
from newsblaster.stages.context import RunContext
from newsblaster.store import articles, editions, stories, story_versions
from newsblaster.store.articles import StoredArticle
from newsblaster.store.story_versions import Citation, NewStoryVersion

WHATS_NEW_WORDS = 50


def summarize_stories(context: RunContext) -> None:
    archive = context.archive
    edition = max(context.config.edition_date(context.now), editions.get_latest_date(archive) or "")
    for batch in in_batches(
        stories.get_ids_needing_summary(archive), 100, "Summarizing stories", context.progress
    ):
        installments = [
            _installment(
                story,
                edition,
                articles.get_by_story(archive, story),
                story_versions.get_earlier_sentences(archive, story, edition),
            )
            for story in batch
        ]
        with archive.transaction():
            editions.reopen(archive, edition, context.now)
            for installment in installments:
                story_versions.save_summary(archive, edition, installment)
        context.stats.stories += len(batch)


def rebuild_versions(
    story: int, articles: Sequence[StoredArticle], latest: str
) -> dict[str, NewStoryVersion]:
    """Every installment, by edition, as if the story had only ever had these articles."""
    installments: dict[str, NewStoryVersion] = {}
    for date in sorted({article.edition or latest for article in articles}):
        covered = [article for article in articles if (article.edition or latest) <= date]
        told = [cited["text"] for past in installments.values() for cited in past.summary + past.whats_new]
        installments[date] = _installment(story, date, covered, told)
    return installments


def _installment(
    story: int, edition: str, articles: Sequence[StoredArticle], told: Sequence[str]
) -> NewStoryVersion:
    from pipeline.stories import choose_headline, count_independent_outlets, summarize

    documents = to_story_articles(articles)
    summary = [
        Citation(text=found.text, article=articles[found.article].id) for found in summarize(documents)
    ]
    fresh = [article for article in articles if article.edition in (None, edition)]
    news = summarize(to_story_articles(fresh), WHATS_NEW_WORDS, told) if told and fresh else []
    whats_new = [Citation(text=found.text, article=fresh[found.article].id) for found in news]
    # "Senate nears vote" must give way to "Senate passes bill", but not to one outlet's sidelight.
    latest = fresh if len(fresh) >= max(1, min(2, len(articles) - len(fresh))) else articles
    return NewStoryVersion(
        story,
        choose_headline(to_story_articles(latest)),
        summary,
        whats_new,
        count_independent_outlets(documents),
    )
