"""Labels exported from the desk, edited and imported again."""

import csv
import io
import json
import random
from functools import partial

import pytest
from lxml import html

from newsblaster import labelling
from newsblaster.labelling import ProposedLabel, importing
from newsblaster.server import guards
from newsblaster.store import exports, labels, labels_in_force, regrouping
from tests.newsblaster.server.test_desk import query_of, upload


@pytest.fixture(autouse=True)
def _no_republishing(backend, monkeypatch):
    monkeypatch.setattr(backend.republisher, "request", lambda: None)


@pytest.fixture
def in_force(archive, config):
    return lambda: {label[:3] for label in labels_in_force.get_all(archive, config.tasks)}


@pytest.fixture
def give(archive, config):
    return lambda *given: labelling.add_editor_labels(archive, config.tasks, map(ProposedLabel._make, given))


def edited(editor, edits, without=()):
    """The export, with new cells in the rows that have certain labels."""
    reader = csv.DictReader(io.StringIO(editor.get("/desk/labels.csv").data.decode("utf-8-sig")))
    columns = [name for name in reader.fieldnames if name not in without]
    writer = csv.DictWriter(text := io.StringIO(), columns, extrasaction="ignore")
    writer.writeheader()
    writer.writerows(row | edits.get(row["label"], {}) for row in reader)
    return text.getvalue().encode()


def alerts(reply):
    return html.fromstring(reply.text).xpath("//*[@role='alert']/descendant-or-self::p/text()")


def test_one_file_removes_replaces_and_adds_and_one_undo_takes_it_all_back(editor, photos, give, in_force):
    one, other = photos[:2]
    give(
        ("1", "section", "us"),
        ("1", "section", "sports"),
        ("2", "section", "world"),
        ("4", regrouping.SAME, "3"),
        (one, "disaster", "wreckage"),
        (other, "missing-keyword", "flag"),
        (other, "missing-keyword", "007"),
        (other, "missing-photographer", "@ana"),
        (other, "missing-country", "MT"),
    )
    before = in_force()
    edits = {
        "sports": {"remove": "Yes"},
        "world": {"label": ""},
        "3": {"remove": "x"},
        "disaster": {"remove": "TRUE"},
        "flag": {"label": "Dog"},
        "007": {"label": "7"},  # as a spreadsheet saves it
        "MT": {"label": "France"},
    }
    receipt = query_of(upload(editor, content := edited(editor, edits)))
    assert in_force() == {
        ("2", "section", "world"),
        (other, "missing-keyword", "dog"),
        (other, "missing-keyword", "007"),
        (other, "missing-photographer", "@ana"),
        (other, "missing-country", "FR"),
    }
    assert (receipt["count"], receipt["removed"], receipt["left"]) == ("2", "5", "4")
    assert query_of(upload(editor, content)) == receipt
    editor.post("/desk/undo", data={"span": receipt["span"]})
    assert in_force() == before
    assert query_of(upload(editor, content))["span"] not in ("", receipt["span"])


@pytest.mark.parametrize("without", [(), ("original", "remove")])
def test_a_new_event_drops_the_old_subcategory_however_often_it_is_imported(
    editor, photos, give, in_force, without
):
    give((photos[0], "disaster", "wreckage"))
    content = edited(editor, {"disaster": {"label": "crime"}}, without)
    for _ in range(2):
        assert upload(editor, content).status_code == 303
        assert in_force() == {(photos[0], "event", "crime")}


def test_an_old_export_overturns_nothing_but_fills_an_empty_archive(
    editor, archive, config, photos, give, in_force
):
    one, other = photos[:2]
    give(("1", "section", "us"), ("2", "section", "world"), (one, "disaster", "wreckage"))
    give((other, "disaster", "wreckage"), (other, "missing-keyword", "flag"))
    exported, content = in_force(), edited(editor, {})
    with_edit, bare = edited(editor, {"world": {"label": "finance"}}), edited(editor, {}, ["original"])
    give(("1", "section", "sports"), (one, "event", "crime"))
    labelling.hand_back(archive, config.tasks, [ProposedLabel(*row) for row in exported if row[0] == other])
    since = in_force()
    upload(editor, with_edit)
    assert in_force() ^ since == {("2", "section", "world"), ("2", "section", "finance")}
    upload(editor, bare)
    assert in_force() == exported
    labelling.undo_decisions(archive, config.tasks, "0/9")
    archive.db.execute("DELETE FROM labels")
    upload(editor, content)
    assert in_force() == exported


def test_any_history_of_labels_survives_export_and_import(archive, config, photos, give, in_force, tmp_path):
    choices = "event crime", "event disaster", "disaster wreckage", "missing-keyword ox", "wrong-keyword ox"
    choices += "missing-country FR", "missing-country DE"
    chance, file = random.Random(0), tmp_path / "labels.jsonl"
    for photo in photos[:25]:
        for choice in chance.choices(choices, k=8):
            give((photo, *choice.split()))
    given = sorted(in_force())
    labelling.hand_back(archive, config.tasks, map(ProposedLabel._make, chance.sample(given, 10)))
    before = in_force()
    file.write_text("\n".join(map(json.dumps, exports.export_labels(archive))))
    assert not labelling.import_labels(archive, config.tasks, file).label_ids
    archive.db.execute("DELETE FROM labels")
    labelling.import_labels(archive, config.tasks, file)
    assert in_force() == before


def test_a_copied_row_adds_a_keyword_and_replaces_none(editor, photos, give, in_force):
    one, other = photos[:2]
    give((one, "missing-keyword", "flag"), (other, "missing-keyword", "flag"))
    rows = (one, "flag"), (one, "dog"), (other, "cat")
    copies = (f"{photo},missing-keyword,{word},{one} missing-keyword flag" for photo, word in rows)
    upload(editor, "\n".join(["item,task,label,original", *copies]).encode())
    assert {(item, word) for item, _, word in in_force()} == {*rows, (other, "flag")}


def test_another_file_of_the_same_name_is_no_repeat(editor, in_force):
    for story in "12":
        upload(editor, f"item,task,label\n{story},section,us".encode())
    assert in_force() == {("1", "section", "us"), ("2", "section", "us")}


def test_every_wrong_row_is_named(editor, archive, monkeypatch):
    content = b"""item,task,label,remove
        1,section,us
        31,world
        31,world,,
        2,section,us,,more
        2,section,"us"a
        1,section,,yes
        2,section,us,perhaps
        3,section
        4"""
    expected = [
        "lines 3, 9-10: this row is too short",
        'line 4: "world" is not a task',
        "line 5: there are more cells than columns",
        "line 6: this row is not valid CSV",
        'line 7: 1 is "(removed)" here, but "us" on line 2',
        'line 8: "remove" must be "yes" or empty',
    ]
    send = partial(upload, editor, content)
    *faults, last = alerts(send())
    assert all(fault.startswith(f"mine.csv, {start}") for fault, start in zip(faults, expected, strict=True))
    assert (last, list(labels.get_all(archive))) == ("Nothing was imported.", [])
    monkeypatch.setattr(importing, "MAX_EXPLAINED", 2)
    assert alerts(send())[2] == "mine.csv, lines 5-8: wrong as well."


def test_whatever_is_too_large_gets_a_page_that_names_the_limit(editor):
    for path, limit in ("/desk/labels", "20 MB"), ("/desk/import-sources", "2 MB"), ("/desk/accept", "16 kB"):
        reply = editor.post(
            path,
            content_type="multipart/form-data; boundary=b",
            environ_overrides={"CONTENT_LENGTH": str(guards.max_body_bytes(path) + 1)},
        )
        assert reply.status_code == 413
        assert f"limit of {limit}" in "".join(alerts(reply)) or f"The limit is {limit}." in reply.text
