"""Finding names in a run, with the real model."""

import pytest

from newsblaster.config import Config, load_config
from newsblaster.stages import name_finding
from newsblaster.stages import names as stage
from newsblaster.stages.context import RunContext, RunStats
from newsblaster.store import deletion, names, naming_queue, withdrawals
from pipeline.progress import silent
from tests.newsblaster.site.newsroom import open_newsroom

CAPTION = "Angela Merkel speaks to reporters in Hamburg, Germany, on Monday."
PLACES = {("place", "Hamburg, Germany"), ("country", "Germany")}
CREDITS = {("photographer", "Jane Doe"), ("agency", "Reuters")}
MERKEL = {("person", "Angela Merkel")}


@pytest.fixture
def room(tmp_path):
    with open_newsroom(tmp_path) as opened:
        yield opened


@pytest.fixture
def photo(room):
    photo = room.photo()
    room.story(shows=[photo], caption=CAPTION, title="Merkel speaks", text=CAPTION)
    room.archive.db.execute("UPDATE images SET credit = 'REUTERS/Jane Doe'")
    return photo


def run(room):
    stage.find_names(RunContext(room.config, room.archive, room.now, silent, RunStats()))


def found(room, item):
    return {(name.kind, name.name) for name in names.get_effective(room.archive, item)}


def test_names_follow_their_article(room, photo):
    run(room)
    assert found(room, "a1") == MERKEL | PLACES
    assert found(room, photo) == MERKEL | PLACES | CREDITS

    room.archive.db.execute(
        "UPDATE articles SET title = 'Talks', text = 'Olaf Scholz said that talks go on.'"
    )
    run(room)
    assert found(room, "a1") == {("person", "Olaf Scholz")}

    room.label(photo, "event", "crime")  # which keeps the photo
    room.archive.db.execute("UPDATE articles SET unavailable_after = '2000'")
    withdrawals.withdraw_due(room.archive, room.now)
    run(room)
    assert found(room, "a1") == found(room, photo) == set()

    withdrawals.restore(room.archive, 1)
    run(room)
    assert found(room, "a1") == {("person", "Olaf Scholz")}
    deletion.delete_articles(room.archive, [1], deletion.REMOVED)
    assert not room.archive.column("SELECT name FROM names")


def test_without_the_model_people_wait_for_a_later_run(room, photo, monkeypatch, tmp_path, caplog):
    with monkeypatch.context() as patch:
        patch.setattr(Config, "name_model", tmp_path)
        run(room)
    assert found(room, photo) == PLACES | CREDITS
    assert "later run" in caplog.text
    run(room)
    assert found(room, photo) == MERKEL | PLACES | CREDITS

    monkeypatch.delattr(name_finding, "load_recognizer")  # with nothing new, it is not needed
    run(room)


def test_a_backlog_is_worked_off_newest_first(room, monkeypatch):
    for _ in range(3):
        room.story()
    monkeypatch.setattr(stage, "BATCH_SIZE", 2)
    monkeypatch.setattr(stage, "MIN_SECONDS", 0)
    run(room)
    assert naming_queue.get_pending(room.archive) == ["a1"]
    run(room)
    assert not naming_queue.get_pending(room.archive)


def test_a_word_of_a_persons_name_is_no_place(room):
    room.story(title="Talks end", text="The president, Amara Senn, flew home from the peace talks in Geneva.")
    run(room)
    assert {name for kind, name in found(room, "a1") if kind == "place"} == {"Geneva, Switzerland"}


def test_a_site_without_a_name_model_keeps_places_and_credits(room, photo):
    path = room.config.path.with_name("other.toml")
    path.write_text(f'{room.config.path.read_text()}\n[models]\nnames = "none"\n')
    stage.find_names(RunContext(load_config(path), room.archive, room.now, silent, RunStats()))
    assert found(room, photo) == PLACES | CREDITS
    assert not naming_queue.get_pending(room.archive)
