from datetime import UTC, datetime, timedelta

import pytest

from newsblaster import labelling
from newsblaster.config import load_config
from newsblaster.errors import InputError
from newsblaster.stages.classify import classify_articles
from newsblaster.stages.context import RunContext, RunStats
from newsblaster.stages.refresh import refresh_stories, stages_lock
from newsblaster.store import (
    classification_queue,
    deletion,
    effective_labels,
    label_decisions,
    labels,
    pruning,
    rules,
    stories,
)
from pipeline.classify.records import Prediction
from pipeline.progress import silent


def classify(config, archive, now=None):
    classify_articles(RunContext(config, archive, now or datetime.now(UTC), silent, RunStats()))


def test_every_article_has_a_genre_that_the_editor_can_correct(archive, config):
    classified = archive.column("SELECT item FROM effective_labels WHERE task = 'genre'")
    assert set(classified) == {f"a{article}" for article in archive.column("SELECT id FROM articles")}

    proposal = labelling.validate_label(archive, config.tasks, "1", "Genre", "Opinion")
    assert proposal == labelling.validate_label(archive, config.tasks, "A1", "genre", "opinion")
    labelling.add_editor_labels(archive, config.tasks, [proposal])
    assert effective_labels.get(archive, "a1", "genre").label == "opinion"
    assert stories.get_ids_needing_rebuild(archive) == archive.column(
        "SELECT story FROM articles WHERE id = 1"
    )
    with stages_lock(config):
        assert not refresh_stories(config, archive)
    assert refresh_stories(config, archive)
    assert not stories.get_ids_needing_rebuild(archive)

    archive.db.execute("UPDATE stories SET edition = '2000-01-01'")
    prunable = pruning.get_prunable_articles(archive, datetime.now(UTC) + timedelta(days=1))
    assert prunable
    assert 1 not in prunable
    deletion.delete_articles(archive, [1], deletion.REMOVED)
    assert not list(labels.get_all(archive))
    assert not effective_labels.get_by_task(archive, "a1")


def test_retraining_outdates_current_summaries_but_no_past_ones(archive, config):
    rules.save(archive, "genre", "the", "opinion")
    classify(config, archive, datetime.now(UTC) + timedelta(days=5))
    assert effective_labels.get(archive, "a1", "genre").label == "opinion"
    assert not stories.get_ids_needing_summary(archive)
    rules.save(archive, "genre", "the", "filler")
    classify(config, archive)
    assert stories.get_ids_needing_summary(archive)
    assert not stories.get_ids_needing_rebuild(archive)


def test_a_users_photo_task_named_genre_is_told_to_move_and_keeps_its_labels(archive, config, monkeypatch):
    photo, original = archive.value("SELECT id FROM photos"), config.path.read_text()
    effective_labels.delete_task(archive, "genre")
    effective_labels.save_predictions(archive, config.tasks["genre"], {photo: Prediction("news", 1, {})})
    effective_labels.reclassify(archive, config.tasks, [photo])
    label_decisions.decide(archive, labels.suggest(archive, photo, "genre", "portrait"), "accepted")
    categories = 'categories = { portrait = "A face.", landscape = "A view." }'

    config.path.write_text(f"{original}\n[tasks.genre]\n{categories}")
    with pytest.raises(InputError, match='formerly = "genre"'):
        classify(load_config(config.path), archive)

    config.path.write_text(f'{original}\n[tasks.photo_genre]\nformerly = "genre"\n{categories}')
    monkeypatch.setattr(classification_queue, "MAX_REQUEUED", 3)
    classify(config := load_config(config.path), archive)
    assert labels.get_accepted(archive, config.tasks)["photo_genre"] == {photo: "portrait"}
    assert archive.value("SELECT count(*) FROM effective_labels WHERE task = 'genre'") == 3
