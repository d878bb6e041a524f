import random

import pytest

from crawler.records import ArticleFound, ArticleLink, CrawledArticle
from newsblaster import labelling
from newsblaster.errors import InputError
from newsblaster.stages.context import RunContext, RunStats
from newsblaster.stages.summarize import summarize_stories
from newsblaster.store import (
    found_articles,
    label_decisions,
    labels,
    regrouping,
    stories,
    story_versions,
    withdrawals,
)
from pipeline.progress import silent
from tests.newsblaster.site.newsroom import open_newsroom


@pytest.fixture
def room(tmp_path):
    """Four stories. The first has the articles 1 to 3, the second 4 to 6, and so on."""
    with open_newsroom(tmp_path) as room:
        for story in range(1, 5):
            for _ in range(3):
                room.report(story)
            room.tell(story)
        room.night()
        yield room


def correct(room, item, task, label):
    """Returns the span that undoes the correction."""
    proposal = labelling.validate_label(room.archive, room.config.tasks, str(item), task, str(label))
    ids = labelling.add_editor_labels(room.archive, room.config.tasks, [proposal])
    return label_decisions.get_span(room.archive, ids)


def undo(room, span):
    labelling.undo_decisions(room.archive, room.config.tasks, span)


def grouping(room):
    return room.archive.column("SELECT story FROM articles ORDER BY id")


@pytest.mark.parametrize(
    "typed", ["2", " #2 ", "story/2.html", "https://news.test/a/story/2.html?x=1#suggested"]
)
def test_a_story_is_named_by_its_number_or_address(room, typed):
    proposal = labelling.validate_label(room.archive, room.config.tasks, "1", "Same story", typed)
    assert proposal == ("2", "same-story", "1")


@pytest.mark.parametrize("typed", ["", "99", "9" * 30, "https://gazette.test/2", "photo/2.html"])
def test_anything_else_is_refused(room, typed):
    with pytest.raises(InputError, match="story"):
        labelling.validate_label(room.archive, room.config.tasks, "1", "same-story", typed)


def test_an_article_is_named_by_its_id_or_address(room):
    for typed in "2", "a2", room.archive.value("SELECT url FROM articles WHERE id = 2"):
        assert (
            labelling.validate_label(room.archive, room.config.tasks, typed, "wrong-story", "1").item == "a2"
        )


def test_undoing_one_merge_of_several_leaves_the_others(room):
    room.label(3, "section", "sports")
    correct(room, 3, "same-story", 4)
    middle = correct(room, 2, "same-story", 4)
    correct(room, 1, "same-story", 2)
    assert set(grouping(room)) == {1}
    undo(room, middle)
    assert grouping(room) == [1] * 6 + [3] * 6
    assert stories.get_publishable(room.archive, 2).id == 1
    assert regrouping.get_story(room.archive, "4") == 3
    assert labels.get_accepted(room.archive, room.config.tasks)["section"] == {"3": "sports"}


@pytest.mark.parametrize("seed", range(8))
def test_undoing_corrections_in_turn_restores_each_grouping(room, seed):
    chance, history = random.Random(seed), []
    for _ in range(8):
        before, article = grouping(room), chance.randrange(12)
        story = before[article]
        if chance.random() < 0.5 and before.count(story) > 1:
            history.append((correct(room, article + 1, "wrong-story", story), before))
        elif others := sorted(set(before) - {story}):
            history.append((correct(room, story, "same-story", chance.choice(others)), before))
        assert grouping(room) != before or len(set(before)) == 1
    for span, before in reversed(history):
        undo(room, span)
        assert grouping(room) == before


def test_an_article_that_is_taken_out_stays_out_and_is_not_quoted(room):
    archive = room.archive
    span = correct(room, "a1", "wrong-story", 1)
    summarize_stories(RunContext(room.config, archive, room.now, silent, RunStats()))
    assert 1 not in {c["article"] for version in story_versions.get_all(archive, 1) for c in version.summary}
    assert story_versions.get_all(archive, 5)
    assert regrouping.get_apart_from(archive) == {1: {1}}
    stories.merge(archive, 5, 1)
    assert grouping(room)[:3] == [5, 1, 1]
    with pytest.raises(InputError, match="only one"):
        correct(room, "a1", "wrong-story", 5)
    undo(room, span)
    assert regrouping.get_story(archive, "5") == 1


def test_only_an_accepted_suggestion_regroups_until_it_is_rejected(room):
    archive, tasks, before = room.archive, room.config.tasks, grouping(room)
    suggestion = labels.suggest(archive, "2", "same-story", "1")
    labelling.accept_suggestions(archive, tasks, [suggestion])
    assert grouping(room)[:6] == [1] * 6
    labelling.reject_suggestions(archive, tasks, [suggestion])
    assert grouping(room) == before


def test_a_merge_outlasts_a_rewritten_article_and_a_withdrawal(room):
    archive, before = room.archive, grouping(room)
    span = correct(room, 2, "same-story", 1)
    for url, source in archive.db.execute("SELECT url, source FROM articles WHERE id IN (4, 7)").fetchall():
        rewritten = CrawledArticle(url, url, "Quite another headline", room.now, text="Nothing as before.")
        found_articles.save(archive, ArticleFound(ArticleLink(url, url, source), rewritten), room.now)
    assert archive.column("SELECT id FROM articles WHERE needs_clustering") == [7]
    archive.db.execute("UPDATE articles SET unavailable_after = '2000' WHERE id = 5")
    assert withdrawals.withdraw_due(archive, room.now) == 1
    withdrawals.restore(archive, 5)
    undo(room, span)
    assert grouping(room) == before
