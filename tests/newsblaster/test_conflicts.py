from newsblaster import labelling
from newsblaster.labelling import ProposedLabel
from newsblaster.store import effective_labels, exports, labels

CASES = [  # the editor's label, a reader's suggestion, and whether they conflict
    ("event crime", "event struggle", True),
    ("event crime", "disaster wreckage", True),
    ("disaster wreckage", "event crime", True),
    ("disaster wreckage", "disaster other", True),
    ("wrong-keyword dam", "missing-keyword dam", True),
    ("missing-country DE", "missing-country FR", True),
    ("event disaster", "disaster wreckage", False),
    ("disaster wreckage", "event disaster", False),
    ("event crime", "setting indoor", False),
    ("wrong-keyword dam", "missing-keyword ox", False),
]


def test_accepting_all_leaves_and_names_what_contradicts_the_editor(demo, archive, config):
    def pending():
        return {label.id for label in labels.get_all(archive, "pending")}

    conflicting = set()
    for photo, (own, suggested, conflicts) in zip(list(exports.export_photos(archive)), CASES, strict=False):
        number = labels.suggest(archive, photo["id"], *suggested.split())
        labelling.add_editor_labels(archive, config.tasks, [ProposedLabel(photo["id"], *own.split())])
        conflicting |= {number} if conflicts else set()
    labelling.add_editor_labels(archive, config.tasks, [ProposedLabel("2", "same-story", "1")])
    [article, *_] = archive.column("SELECT 'a' || id FROM articles WHERE story = 1")
    labelling.add_editor_labels(archive, config.tasks, [ProposedLabel(article, "wrong-story", "1")])
    own_story = archive.value("SELECT max(id) FROM stories")
    conflicting.add(labels.suggest(archive, str(own_story), "same-story", "1"))
    obsolete = labels.suggest(archive, "1", "section", "weather")
    assert {row["id"] for row in demo.rows("labels") if row["contradicts"]} == conflicting

    said = demo.call("labels", "accept", "--all").stderr
    assert pending() == conflicting | {obsolete}
    assert all(f"Suggestion {number} contradicts your label" in said for number in conflicting)
    assert "Left 1 suggestion pending whose category is gone" in said

    assert "replaced your label" in demo.call("labels", "accept", min(conflicting)).stderr
    assert demo.call("labels", "accept", "--all", "--overrule").stderr.count("replaced your label") == 6
    assert pending() == {obsolete}


def test_a_subcategory_does_not_return_with_its_category(archive, config):
    photo = next(exports.export_photos(archive))["id"]
    for task, label in ("disaster", "wreckage"), ("event", "crime"), ("event", "disaster"):
        labelling.add_editor_labels(archive, config.tasks, [ProposedLabel(photo, task, label)])
        assert (photo in labels.get_accepted(archive, config.tasks)["disaster"]) == (task == "disaster")
    assert not effective_labels.get(archive, photo, "disaster").accepted
