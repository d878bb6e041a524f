import pytest

from newsblaster import labelling
from newsblaster.labelling import ProposedLabel
from newsblaster.store import exports, labels, photo_appearances, stories


def labels_of(archive, photo):
    return next(row["labels"] for row in exports.export_photos(archive) if row["id"] == photo)


@pytest.fixture
def photo(archive):
    return next(row["id"] for row in exports.export_photos(archive) if row["labels"]["event"] == "other")


def test_a_suggestion_counts_only_once_accepted(demo, archive, photo):
    label_id = labels.suggest(archive, photo, "event", "disaster")
    assert labels.suggest(archive, photo, "event", "disaster") == label_id
    [pending] = demo.rows("labels")
    assert (pending["votes"], pending["present"]) == (2, "other")

    demo.call("labels", "accept", "--all")
    assert labels_of(archive, photo).keys() == {"setting", "event", "disaster"}
    demo.call("build")
    assert labels_of(archive, photo)["event"] == "disaster"

    demo.call("labels", "reject", label_id)
    demo.call("build")
    assert labels_of(archive, photo)["event"] == "other"


def test_of_rivals_accepted_together_the_most_voted_prevails(archive, config, photo):
    label_ids = [labels.suggest(archive, photo, "event", label) for label in ("crime", "crime", "struggle")]
    labelling.accept_suggestions(archive, config.tasks, label_ids)
    assert labels_of(archive, photo)["event"] == "crime"
    assert [label.status for label in labels.get_all(archive)] == ["accepted", "rejected"]


def test_a_photo_with_only_alt_text_is_listed_with_it(demo, archive, photo):
    archive.db.execute("UPDATE images SET caption = '', alt = 'Quokka' WHERE photo = ?", (photo,))
    labels.suggest(archive, photo, "event", "disaster")
    assert "Quokka" in demo.call("labels", "list").stdout


def test_a_subcategory_brings_its_category(archive, config, photo):
    labelling.add_editor_labels(archive, config.tasks, [ProposedLabel(photo, "disaster", "wreckage")])
    assert labels_of(archive, photo).items() >= {"event": "disaster", "disaster": "wreckage"}.items()


def test_a_label_follows_its_story_through_a_merge(archive, config):
    labelling.add_editor_labels(archive, config.tasks, [ProposedLabel("2", "section", "sports")])
    stories.merge(archive, retired=2, survivor=1)
    assert labels.get_accepted(archive, config.tasks)["section"] == {"1": "sports"}
    assert labelling.validate_label(archive, config.tasks, "2", "section", "U.S.") == ProposedLabel(
        "1", "section", "us"
    )


def test_import_takes_names_as_typed_and_nothing_twice(demo, archive, photo):
    (demo.folder / "mine.csv").write_text(
        f"Task;Item;Label\nEvent;{photo};Crime\nsection;1;Science/Technology\n"
    )
    assert "Imported 2 labels" in demo.call("labels", "import", "mine.csv").stderr
    assert "Imported 0 labels" in demo.call("labels", "import", "mine.csv").stderr
    assert [(label.label, label.status) for label in labels.get_all(archive)] == [
        ("crime", "accepted"),
        ("scitech", "accepted"),
    ]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("1,section,sport", '"sport" is not a label of section. Did you mean "sports"?'),
        ("1,event,crime", 'The archive has no photo "1".'),
        ("2,section,us", '2 is "us" here, but "world" on line 2.'),
    ],
)
def test_a_wrong_row_imports_nothing(demo, archive, row, message):
    (demo.folder / "mine.csv").write_text(f"item,task,label\n2,section,world\n{row}\n")
    assert f"mine.csv, line 3: {message}" in demo.call("labels", "import", "mine.csv", status=2).stderr
    assert not list(labels.get_all(archive))


def test_categories_change_in_the_config_and_lose_no_label(demo, archive, config, photo):
    labelling.add_editor_labels(archive, config.tasks, [ProposedLabel(photo, "event", "crime")])
    with config.path.open("a") as file:
        file.write(
            '[tasks.event.categories]\njustice = { formerly = "crime" }\n'
            '[tasks.sports]\nunder = "section.sports"\n'
            '[tasks.sports.categories]\naction = "Athletes competing."\nfans = "Spectators cheering."\n'
        )
    demo.call("build")
    sports = {story["id"] for story in exports.export_stories(archive) if story["section"] == "sports"}
    assert labels_of(archive, photo)["event"] == "justice"
    assert {row["id"] for row in exports.export_photos(archive) if "sports" in row["labels"]} == set(
        photo_appearances.get_photo_ids(archive, sports)
    )
