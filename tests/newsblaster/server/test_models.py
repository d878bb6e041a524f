"""A model that is held back, on the desk and in the terminal."""

from datetime import UTC, datetime

import lxml.html
import pytest

from newsblaster import labelling
from newsblaster.labelling import ProposedLabel
from newsblaster.stages import train
from newsblaster.stages.classify import classify_items
from newsblaster.stages.context import RunContext, RunStats
from newsblaster.stages.model_review import approve_model
from newsblaster.store import models
from pipeline.progress import silent
from tests.newsblaster.test_learning import events


@pytest.fixture
def learn(config, archive):
    """Trains and classifies, and returns what the terminal is to say."""

    def run():
        context = RunContext(config, archive, datetime.now(UTC), silent, RunStats())
        train.train_models(context)
        classify_items(context)
        return context.stats.training

    return run


@pytest.fixture
def filled_down(config, archive):
    """Labels two photos in three as Crime, and returns the others with their events."""
    before = events(archive)
    untouched = dict(list(before.items())[::3])
    proposals = [ProposedLabel(photo, "event", "crime") for photo in before.keys() - untouched]
    labelling.add_editor_labels(archive, config.tasks, proposals)
    return untouched


def read_page(editor, task="event"):
    page = lxml.html.fromstring(editor.get(f"/desk/models?task={task}").text)
    return " ".join(page.text_content().split())


def upgrade(monkeypatch):
    monkeypatch.setattr(train, "version", lambda _: "99")


def test_a_sweeping_change_waits_for_approval(
    demo, archive, backend, editor, learn, filled_down, monkeypatch
):
    outcome, *moves, advice = learn()["event"].splitlines()
    held = models.get_latest(archive, "event").id
    assert f"Model {held} is held back" in outcome
    assert outcome in read_page(editor)
    assert 'from Other to Crime, such as "' in moves[0]
    assert f"models approve {held}" in advice
    assert outcome in demo.call("models", "list").stderr

    upgrade(monkeypatch)
    assert learn()["event"].startswith(outcome)
    assert filled_down.items() <= events(archive).items()

    for _ in range(2):
        assert editor.post("/desk/models", data={"model": held, "decision": "approve"}).status_code == 303
    assert backend.reclassifier.request().wait(60)
    assert list(events(archive).values()).count("other") < list(filled_down.values()).count("other") / 2
    refused = editor.post("/desk/models", data={"model": held, "decision": "decline"})
    assert refused.status_code == 409
    assert "Nothing was changed" in refused.text


def test_a_model_unlearns_labels_that_are_handed_back_down_to_the_last(config, archive, learn, filled_down):
    learn()
    approve_model(archive, config.tasks, models.get_latest(archive, "event").id)
    learn()
    assert not filled_down.items() <= events(archive).items()
    given = [ProposedLabel(photo, "event", "crime") for photo in sorted(events(archive).keys() - filled_down)]
    for handed_back in given[1:], given[:1]:
        labelling.hand_back(archive, config.tasks, handed_back)
        learn()
        assert filled_down.items() <= events(archive).items()
    assert not models.get_training_labels(archive, models.get_in_use(archive, "event").id)
    assert list(events(archive).values()).count("crime") < len(given) / 4


def test_the_labels_behind_a_declined_change_teach_no_model(
    demo, config, archive, editor, learn, filled_down
):
    learn()
    held = models.get_latest(archive, "event").id
    for _ in range(2):
        demo.call("models", "decline", held)
    demo.call("models", "approve", held, status=2)
    confirmed, _ = proposal = next(iter(filled_down.items()))
    labelling.add_editor_labels(archive, config.tasks, [ProposedLabel(confirmed, "event", proposal[1])])
    assert "is in use" in learn()["event"]
    assert models.get_training_labels(archive, models.get_in_use(archive, "event").id) == dict([proposal])
    assert "behind a change that you declined" in read_page(editor)


def test_three_labels_get_one_account_and_a_restored_model_outlasts_an_upgrade(
    demo, config, archive, editor, learn, photos, monkeypatch
):
    first = models.get_in_use(archive, "disaster").id
    proposals = [ProposedLabel(photo, "disaster", "wreckage") for photo in photos[:3]]
    labelling.add_editor_labels(archive, config.tasks, proposals)
    assert "The next run trains" in read_page(editor, "disaster")
    outcome, page = learn()["disaster"], read_page(editor, "disaster")
    assert "too few" in outcome
    assert "%" not in outcome
    assert outcome in page
    assert "The next run" not in page

    demo.call("models", "restore", first)
    upgrade(monkeypatch)
    assert "disaster" not in learn()
    assert models.get_in_use(archive, "disaster").id == first
