from newsblaster import labelling
from newsblaster.labelling import ProposedLabel
from newsblaster.store import effective_labels, exports, keywords, label_decisions, labels, names, regrouping


def in_force(archive, photo):
    categories = effective_labels.get_by_task(archive, photo)
    corrections = keywords.get_corrections_as_labels(archive) + names.get_corrections(archive)
    return {f"{task} {found.label}" for task, found in categories.items() if found.accepted} | {
        f"{task} {label}" for _, task, label in corrections
    }


CASES = [  # the labels given in turn, the one handed back, and those left in force
    ("event struggle, event crime", "event crime", ""),
    ("event crime, disaster wreckage", "event disaster", ""),
    ("event crime, disaster wreckage", "disaster wreckage", "event disaster"),
    (
        "wrong-keyword dam, missing-keyword dam, missing-keyword ox",
        "missing-keyword dam",
        "missing-keyword ox",
    ),
    (
        "missing-country DE, missing-country FR, missing-person Ada",
        "missing-country FR",
        "missing-person Ada",
    ),
]


def test_a_label_goes_with_those_it_overrode_and_can_be_restored(archive, config):
    photo = next(exports.export_photos(archive))["id"]
    for given, handed_back, left in CASES:
        proposals = [ProposedLabel(photo, *label.split()) for label in given.split(", ")]
        added = label_decisions.get_span(
            archive, labelling.add_editor_labels(archive, config.tasks, proposals)
        )
        before, rows = in_force(archive, photo), list(labels.get_all(archive))

        target = [ProposedLabel(photo, *handed_back.split())]
        span = label_decisions.get_span(archive, labelling.hand_back(archive, config.tasks, target))
        assert in_force(archive, photo) == ({left} if left else set())
        assert "rejected" in {row["status"] for row in exports.export_labels(archive)}
        assert not labelling.hand_back(archive, config.tasks, target)

        labelling.undo_decisions(archive, config.tasks, span)
        assert (in_force(archive, photo), list(labels.get_all(archive))) == (before, rows)
        labelling.undo_decisions(archive, config.tasks, added)


def test_a_merge_is_handed_back_and_restored(archive, config):
    merge = ProposedLabel("2", regrouping.SAME, "1")
    labelling.add_editor_labels(archive, config.tasks, [merge])
    span = label_decisions.get_span(archive, labelling.hand_back(archive, config.tasks, [merge]))
    assert not regrouping.holds(archive, *merge)
    labelling.undo_decisions(archive, config.tasks, span)
    assert regrouping.holds(archive, *merge)
