"""Builds a story's versions from its articles."""

from collections.abc import Sequence
from dataclasses import replace

from newsblaster.stages.cluster import to_story_articles
from newsblaster.store import editions, genres, story_versions
from newsblaster.store.archive import Archive
from newsblaster.store.articles import StoredArticle
from newsblaster.store.story_versions import Citation, NewStoryVersion, StoryVersion, VersionKey

MAX_WHATS_NEW_WORDS = 50


def build_version(
    story: int,
    edition: str,
    articles: Sequence[StoredArticle],
    earlier_sentences: Sequence[str],
    language: str,
) -> NewStoryVersion:
    """Returns a version whose headline and summary are in the site's language, if a report is."""
    from pipeline.stories import choose_headline, find_headline_article, summarize

    language = language.partition("-")[0]
    listed = _without_unlisted(articles)
    reports = [article for article in listed if article.genre != genres.OPINION] or listed
    story_articles = to_story_articles(reports)
    headline = find_headline_article(story_articles, language) if reports else None
    languages = {article.id: _detect_language(article, language) for article in articles}
    shown_language = "" if headline is None else languages[reports[headline].id]
    fresh = [
        article
        for article in reports
        if article.edition in (None, edition)
        and (not shown_language or languages[article.id] in (shown_language, ""))
    ]
    summary = summarize(story_articles, language=language)
    whats_new = (
        summarize(to_story_articles(fresh), MAX_WHATS_NEW_WORDS, earlier_sentences, language=language)
        if earlier_sentences and fresh
        else []
    )
    return NewStoryVersion(
        story,
        "" if headline is None else choose_headline([story_articles[headline]]),
        [Citation(text=found.text, article=reports[found.article].id) for found in summary],
        [Citation(text=found.text, article=fresh[found.article].id) for found in whats_new],
        _count_outlets(articles),
        None if headline is None else reports[headline].id,
        {article.id: article.edits for article in articles},
        languages,
    )


def rebuild_versions(
    archive: Archive, story: int, articles: Sequence[StoredArticle], today: str, language: str
) -> dict[VersionKey, NewStoryVersion]:
    """Returns the versions of a story and of those it absorbed, now that it has only these articles.

    A version that a past edition shows gains no article, and changes only if one of its own has.
    """
    if not articles:
        return {}
    stored = story_versions.get_with_absorbed(archive, story)
    dates = {article.edition or today for article in articles}
    latest = today if any(a.edition is None for a in articles) else editions.get_latest_date(archive) or ""
    past = {
        old.edition for old in stored if old.edition < latest and editions.is_issued(archive, old.edition)
    }
    dates.update(old.edition for old in stored if old.edition == latest)
    versions: dict[VersionKey, NewStoryVersion] = {}

    def build(key: VersionKey, covered: Sequence[StoredArticle]) -> NewStoryVersion:
        earlier = (v for other, v in versions.items() if other.story == key.story and other < key)
        sentences = [cited["text"] for version in earlier for cited in version.summary + version.whats_new]
        return build_version(key.story, key.edition, covered, sentences, language)

    def revise(old: StoryVersion, covered: Sequence[StoredArticle]) -> NewStoryVersion:
        edits = dict.fromkeys(old.articles) | {article.id: article.edits for article in covered}
        if _is_outdated(old, covered) or any(a.accepted_genre not in (None, genres.NEWS) for a in covered):
            return replace(build(VersionKey(old.edition, old.story), covered), articles=edits)
        return NewStoryVersion(
            old.story, old.title, old.summary, old.whats_new, 0, old.headline_article, edits
        )

    for date in sorted(dates | past):
        for old in (old for old in stored if old.edition == date and date in past):
            if covered := [article for article in articles if article.id in old.articles]:
                versions[VersionKey(date, old.story)] = revise(old, covered)
        # A past edition that carried the story over would show a version that was added under its date.
        is_shown = date < latest and editions.lists_story(archive, date, story) and bool(versions)
        if date in dates and VersionKey(date, story) not in versions and not is_shown:
            covered = [article for article in articles if (article.edition or today) <= date]
            versions[VersionKey(date, story)] = build(VersionKey(date, story), covered)

    last = max(versions, key=lambda key: (key.story == story, key.edition))
    if last.story != story or any(article.id not in (versions[last].articles or ()) for article in articles):
        versions[last := VersionKey(latest, story)] = build(VersionKey(latest, story), articles)
    versions[last] = replace(versions[last], outlets=_count_outlets(articles))
    return versions


def _is_outdated(version: StoryVersion, remaining: Sequence[StoredArticle]) -> bool:
    """Returns whether one of a version's articles has changed or returned, or one that it quotes is gone."""
    if any(article.edits != version.articles[article.id] for article in remaining):
        return True
    gone = {article for article, edits in version.articles.items() if edits is not None}
    gone -= {article.id for article in remaining}
    if version.headline_article is None and all(version.title not in a.title for a in remaining):
        return bool(gone)  # format 1 does not say whose headline it is
    cited = (citation["article"] for citation in version.summary + version.whats_new)
    return not gone.isdisjoint([version.headline_article, *cited])


def _detect_language(article: StoredArticle, site_language: str) -> str:
    """Returns an article's language, or "" if it declares none and its few words leave it open."""
    from pipeline.text.languages import detect_language, is_surely_foreign

    expected = article.language or site_language
    detected = detect_language(article.title, article.text, expected)
    is_sure = detected in (expected, "en") or is_surely_foreign(article.title, article.text, detected)
    return detected if is_sure else article.language


def _count_outlets(articles: Sequence[StoredArticle]) -> int:
    from pipeline.stories import count_independent_outlets

    return count_independent_outlets(to_story_articles(_without_unlisted(articles)))


def _without_unlisted(articles: Sequence[StoredArticle]) -> Sequence[StoredArticle]:
    """Leaves out promotions and filler, unless there is nothing else."""
    return [article for article in articles if article.genre not in genres.UNLISTED] or articles
