import pytest

from newsblaster import labelling
from newsblaster.batch.evaluate_classifiers import compare_on_file
from newsblaster.config import load_config
from newsblaster.errors import InputError
from newsblaster.labelling import ProposedLabel
from newsblaster.stages.context import RunStats
from newsblaster.stages.runner import run_command
from newsblaster.store import exports, labels, models, rules
from pipeline.progress import silent


def events(archive):
    return {photo["id"]: photo["labels"]["event"] for photo in exports.export_photos(archive)}


def build(config):
    run_command(config, "build", stats := RunStats())
    return stats


@pytest.fixture
def confirmed(archive, config):
    """An editor confirms every second photo."""
    proposals = [ProposedLabel(photo, "event", label) for photo, label in events(archive).items()][::2]
    labelling.add_editor_labels(archive, config.tasks, proposals)
    return proposals


def test_new_labels_train_one_model_and_an_earlier_one_can_return(demo, archive, config, confirmed):
    first = models.get_in_use(archive, "event")
    assert build(config).training.keys() == {"event"}
    second = models.get_history(archive)[-1]
    assert (second.task, second.label_count, second.report["tested"]) == (
        "event",
        len(confirmed),
        len(confirmed),
    )

    demo.call("models", "restore", first.id)
    assert not build(config).training
    assert models.get_in_use(archive, "event").id == first.id
    assert demo.call("models", "list").stdout.count("in use") == len(config.tasks)


def reconfigured(demo, categories):
    with (demo.folder / "config.toml").open("a") as file:
        file.write(f"\n[tasks.event.categories]\n{categories}\n")
    return load_config(demo.folder / "config.toml")


def test_an_earlier_model_keeps_its_labels_through_a_renaming(demo, archive, config, confirmed):
    build(config)
    earlier = models.get_history(archive)[-1]
    build(reconfigured(demo, 'rest = { formerly = "other" }'))
    renamed = {proposal.item: proposal.label.replace("other", "rest") for proposal in confirmed}
    assert "rest" in renamed.values()
    assert models.get_training_labels(archive, earlier.id) == renamed


def test_an_id_that_is_given_out_again_keeps_its_labels(demo, archive, confirmed):
    build(config := reconfigured(demo, 'rest = { formerly = "other" }\nother = "Odds and ends."'))
    assert labels.get_accepted(archive, config.tasks)["event"] == {
        proposal.item: proposal.label for proposal in confirmed
    }


def test_a_rule_reclassifies_until_it_is_disabled(demo, archive, config):
    before = events(archive)
    demo.call("rules", "add", "The", "Crime", "--task", "event")
    build(config)
    assert list(events(archive).values()).count("crime") > len(before) / 2
    rules.save(archive, "event", "the", None)
    build(config)
    assert events(archive) == before


def test_a_lost_thumbnail_stops_nothing(archive, config, confirmed):
    next(config.data.glob("photos/*/*-small.webp")).unlink()
    assert "publish" in build(config).seconds


def test_evaluate_compares_methods_on_the_archive(demo, confirmed):
    reports = demo.rows(
        "evaluate", "--task", "event", "--method", "default", "--method", "Naive Bayes", "--json"
    )
    assert [(report["method"], report["tested"]) for report in reports] == [
        ("default", len(confirmed)),
        ("naive-bayes", len(confirmed)),
    ]
    assert reports[0]["accuracy"] > reports[1]["accuracy"]


def test_evaluate_reads_a_test_files_labels_as_they_are_shown(demo, archive, config):
    stories = archive.db.execute(
        "SELECT item, task, label FROM effective_labels WHERE task = 'section'"
    ).fetchall()
    labelling.add_editor_labels(archive, config.tasks, [ProposedLabel(*row) for row in stories])
    rows = "title,label\nOhio governor signs a tax bill,U.S.\nAstronomers find a planet,Science/Technology"
    (demo.folder / "test.csv").write_text(rows)
    [report] = demo.rows(
        "evaluate", "--task", "section", "--test", "test.csv", "--method", "default", "--json"
    )
    assert report["f1"] == {"scitech": 1, "us": 1}


def test_a_file_of_one_story_cannot_be_cross_validated(tmp_path, encoders):
    (file := tmp_path / "labels.csv").write_text("caption,label,story\nferry,sea,1\ntractor,land,1")
    with pytest.raises(InputError, match="all of one story"):
        compare_on_file("mine", [], file, None, encoders, silent)


def test_evaluate_prints_tables_for_a_file(empty):
    rows = [
        f"{word} number {n},{label}"
        for n in range(6)
        for word, label in (("ferry", "sea"), ("tractor", "land"))
    ]
    (empty.folder / "labels.csv").write_text("\n".join(["caption,label", *rows]))
    tables = empty.call("evaluate", "labels.csv", "--task", "mine", "--method", "rocchio").stdout
    assert "rocchio 1.000 1.000 1.000 1.000" in " ".join(tables.split())
    assert "land 6 0 sea 0 6" in " ".join(tables.split())
