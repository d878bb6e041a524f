"""Places new articles in stories, tells those stories anew, and composes the edition."""

from collections.abc import Sequence
from datetime import timedelta
from typing import TYPE_CHECKING

from newsblaster.stages.batches import in_batches
from newsblaster.stages.work import Work
from newsblaster.store import editions, photos, stories
from newsblaster.store.stories import Citation, Installment, Member

if TYPE_CHECKING:
    from pipeline.stories import Document

WHATS_NEW_WORDS = 50
STILL_NEWS = timedelta(hours=48)


def place_articles(work: Work) -> None:
    archive = work.archive
    if not (unplaced := stories.unplaced_articles(archive)):
        return
    from pipeline.stories import LIVE_FOR, cluster

    # A feed's stray old article must not call up the stories of all the time since.
    newest = unplaced[-1].dated
    oldest = max(unplaced[0].dated, newest - LIVE_FOR)
    placed = stories.articles_of_stories_between(archive, oldest - LIVE_FOR, newest + LIVE_FOR)
    found = cluster(_documents([*unplaced, *placed]), work.encoders, stories.next_id(archive), work.progress)
    with archive.transaction():
        stories.place(
            archive, {article.id: story for article, story in zip(unplaced, found.stories, strict=False)}
        )
        for retired, survivor in found.merged.items():
            stories.merge(archive, retired, survivor)
        for story, earlier in found.follows.items():
            stories.link(archive, story, earlier)
        if placeholders := photos.set_placeholders_aside(archive, work.now):
            work.account.skipped["photos: a placeholder that one outlet repeats"] += placeholders


def tell_stories(work: Work) -> None:
    archive = work.archive
    edition = max(work.config.edition_date(work.now), editions.latest(archive) or "")
    for batch in in_batches(stories.untold(archive), 100, "Summarizing stories", work.progress):
        installments = [
            _installment(
                story,
                edition,
                stories.articles_of(archive, story),
                stories.told_before(archive, story, edition),
            )
            for story in batch
        ]
        with archive.transaction():
            editions.reopen(archive, edition, work.now)
            for installment in installments:
                stories.tell(archive, edition, installment)
        work.account.stories += len(batch)


def retold(story: int, articles: Sequence[Member], latest: str) -> dict[str, Installment]:
    """Every installment, by edition, as if the story had only ever had these articles."""
    installments: dict[str, Installment] = {}
    for date in sorted({article.edition or latest for article in articles}):
        covered = [article for article in articles if (article.edition or latest) <= date]
        told = [cited["text"] for past in installments.values() for cited in past.summary + past.whats_new]
        installments[date] = _installment(story, date, covered, told)
    return installments


def compose_editions(work: Work) -> None:
    from pipeline.stories.ranking import importance

    for date, closed in editions.uncomposed(work.archive):
        candidates = editions.candidates(work.archive, date, closed - STILL_NEWS)
        scores = {found.story: importance(found.outlets, found.dates, closed) for found in candidates}
        editions.compose(work.archive, date, sorted(scores, key=scores.__getitem__, reverse=True))


def _installment(story: int, edition: str, articles: Sequence[Member], told: Sequence[str]) -> Installment:
    from pipeline.stories import headline, independent_outlets, summarize

    documents = _documents(articles)
    summary = [
        Citation(text=found.text, article=articles[found.article].id) for found in summarize(documents)
    ]
    fresh = [article for article in articles if article.edition in (None, edition)]
    news = summarize(_documents(fresh), WHATS_NEW_WORDS, told) if told and fresh else []
    whats_new = [Citation(text=found.text, article=fresh[found.article].id) for found in news]
    # "Senate nears vote" must give way to "Senate passes bill", but not to one outlet's sidelight.
    latest = fresh if len(fresh) >= max(1, min(2, len(articles) - len(fresh))) else articles
    return Installment(
        story, headline(_documents(latest)), summary, whats_new, independent_outlets(documents)
    )


def _documents(articles: Sequence[Member]) -> list["Document"]:
    from pipeline.stories import Document

    return [
        Document(a.title, a.text, a.dated, a.outlet, a.language, a.photos, a.story, a.max_snippet)
        for a in articles
    ]
