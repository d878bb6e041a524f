import pytest

from newsblaster import labelling
from newsblaster.cycle import run_cycle
from newsblaster.labelling import Claim
from newsblaster.stages.work import Account
from newsblaster.store import exports, models, rules


def events(archive):
    return {photo["id"]: photo["labels"]["event"] for photo in exports.photos(archive)}


def build(config):
    run_cycle(config, "build", account := Account())
    return account


@pytest.fixture
def taught(archive, config):
    """An editor confirms every second photo."""
    claims = [Claim(photo, "event", label) for photo, label in events(archive).items()][::2]
    labelling.assert_labels(archive, config.tasks, claims)
    return claims


def test_new_labels_train_one_model_and_an_earlier_one_can_return(demo, archive, config, taught):
    first = models.in_use(archive, "event")
    assert build(config).training.keys() == {"event"}
    second = models.history(archive)[-1]
    assert (second.task, second.label_count, second.report["tested"]) == ("event", len(taught), len(taught))

    demo.call("models", "restore", first.id)
    assert not build(config).training
    assert models.in_use(archive, "event").id == first.id
    assert demo.call("models", "list").stdout.count("in use") == len(config.tasks)


def test_a_rule_refiles_until_it_is_struck(demo, archive, config):
    before = events(archive)
    demo.call("rules", "add", "The", "Crime", "--task", "event")
    build(config)
    assert list(events(archive).values()).count("crime") > len(before) / 2
    rules.put(archive, "event", "the", None)
    build(config)
    assert events(archive) == before


def test_a_lost_thumbnail_stops_nothing(archive, config, taught):
    next(config.data.glob("photos/*/*-small.webp")).unlink()
    assert "publish" in build(config).seconds


def test_evaluate_compares_methods_on_the_archive(demo, taught):
    reports = demo.rows(
        "evaluate", "--task", "event", "--method", "default", "--method", "Naive Bayes", "--json"
    )
    assert [(report["method"], report["tested"]) for report in reports] == [
        ("default", len(taught)),
        ("naive-bayes", len(taught)),
    ]
    assert reports[0]["accuracy"] > reports[1]["accuracy"]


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
