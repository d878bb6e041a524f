import csv
import io
import random
from urllib.parse import parse_qsl, urljoin, urlsplit

import pytest
from lxml import html

from newsblaster import labelling
from newsblaster.labelling import ProposedLabel
from newsblaster.server.desk import queue
from newsblaster.store import effective_labels, label_decisions, labels


@pytest.fixture(autouse=True)
def _no_republishing(backend, monkeypatch):
    monkeypatch.setattr(backend.republisher, "request", lambda: None)


def query_of(reply):
    return dict(parse_qsl(urlsplit(reply.location).query))


def states(archive):
    return [(label.label, label.status, label.votes) for label in labels.get_all(archive)]


def upload(editor, content, name="mine.csv"):
    return editor.post("/desk/labels", data={"file": (io.BytesIO(content), name)})


def test_undo_brings_suggestions_back_with_the_votes_they_have_had_since(editor, archive, photos):
    numbers = [labels.suggest(archive, photo, "event", "crime") for photo in photos[:3]]
    done = query_of(editor.post("/desk/accept", data={"selected": numbers[:2]}))
    assert effective_labels.get(archive, photos[0], "event").label == "crime"
    editor.post("/desk/reject", data={"only": numbers[2], "selected": numbers[0]})
    labels.suggest(archive, photos[0], "event", "crime")
    editor.post("/desk/undo", data={"span": done["span"]})
    assert states(archive) == [("crime", "pending", 2), ("crime", "pending", 1), ("crime", "rejected", 1)]
    assert effective_labels.get(archive, photos[0], "event").label == "other"


def test_accepting_all_leaves_what_came_in_later(editor, archive, photos, monkeypatch):
    monkeypatch.setattr(queue, "PAGE_SIZE", 1)
    for photo in photos[:2]:
        labels.suggest(archive, photo, "event", "crime")
    page = html.fromstring(editor.get("/desk/?page=99").text)
    assert len(page.find_class("suggestion")) == 1
    labels.suggest(archive, photos[2], "event", "crime")
    editor.post("/desk/accept", data={"through": page.xpath("//*[@name='through']/@value")[0]})
    assert [status for _, status, _ in states(archive)] == ["accepted", "accepted", "pending"]


def test_undoing_the_editors_label_leaves_only_what_readers_said(editor, archive, config, photos):
    labels.suggest(archive, photos[0], "event", "crime")
    taken = labelling.add_editor_labels(
        archive, config.tasks, [ProposedLabel(p, "event", "crime") for p in photos[:2]]
    )
    editor.post("/desk/undo", data={"span": label_decisions.get_span(archive, taken)})
    assert states(archive) == [("crime", "pending", 1)]


def test_skipping_meets_every_unlabelled_item_once_and_the_least_sure_first(editor, archive, config):
    labelling.add_editor_labels(archive, config.tasks, [ProposedLabel("1", "section", "us")])
    met, url = [], "/desk/label?task=section"
    while items := (page := html.fromstring(editor.get(url).text)).xpath("//@data-item"):
        met.append(effective_labels.get(archive, items[0], "section"))
        url = urljoin(url, page.xpath("//a[@data-key='s']/@href")[0])
    assert met == sorted(set(met))
    assert {assigned.item for assigned in met} == set(
        map(str, archive.column("SELECT id FROM summarized_stories"))
    ) - {"1"}


def test_a_subcategory_given_again_brings_its_category_back(archive, config, photos):
    for task, label in ("disaster", "wreckage"), ("event", "crime"), ("disaster", "wreckage"):
        labelling.add_editor_labels(archive, config.tasks, [ProposedLabel(photos[0], task, label)])
    assert effective_labels.get(archive, photos[0], "event").label == "disaster"


def test_a_labelled_placeholder_is_a_photo_again(archive, config, photos):
    archive.db.execute("UPDATE photos SET placeholder = 1 WHERE id = ?", (photos[0],))
    labelling.add_editor_labels(archive, config.tasks, [ProposedLabel(photos[0], "event", "crime")])
    assert not archive.value("SELECT placeholder FROM photos WHERE id = ?", photos[0])


def test_an_export_restores_the_labels_in_force(editor, archive, config, photos):
    def current_labels():
        return {
            tuple(row)
            for row in archive.db.execute("SELECT item, task, label, accepted FROM effective_labels")
        }

    chance, tasks = random.Random(0), list(config.tasks.values())
    for task in chance.choices(tasks, k=40):
        item = chance.choice(
            {"story": ["1", "2"], "article": ["a1", "a2"], "photo": photos[:4]}[task.subject]
        )
        labelling.add_editor_labels(
            archive, config.tasks, [ProposedLabel(item, task.id, chance.choice(task.labels))]
        )
    before, exported = current_labels(), editor.get("/desk/labels.csv").data
    assert query_of(upload(editor, exported))["count"] == "0"
    labelling.undo_decisions(archive, config.tasks, "2000/9999")
    assert current_labels() != before
    upload(editor, exported)
    assert current_labels() == before


def test_an_empty_export_and_a_large_file_can_be_imported(editor):
    assert query_of(upload(editor, editor.get("/desk/labels.csv").data))["count"] == "0"
    typed = "My labels\nItem;Task;Label\n" + "1;Section;Sports\n" * 1500
    assert query_of(upload(editor, typed.encode("utf-16")))["count"] == "1"


def test_a_wrong_file_is_named_and_changes_nothing(editor, archive, photos):
    contradiction = f"item,task,label\n{photos[0]},event,crime\n{photos[0]},disaster,wreckage"
    for content, name, message in [
        (contradiction.encode(), "a.csv", f'a.csv, line 3: {photos[0]} is "disaster" here, but "crime"'),
        (b"item,task,label\n1,section,us\n2,section,<b>", "../b.csv", 'b.csv, line 3: "<b>" is not a label'),
        (bytes(range(256)), "c.csv", "c.csv, line 1: this is neither"),
        (b"PK", "d.xlsx", "d.xlsx is a workbook"),
        (b"", "", "Choose a file"),
    ]:
        reply = upload(editor, content, name)
        assert reply.status_code == 422
        assert html.fromstring(reply.text).xpath("string(//*[@role='alert'])").startswith(message)
    assert not states(archive)


def test_crawled_text_stays_text(editor, archive, config, photos):
    caption = '=1+1 <img src="x" id="injected">'
    archive.db.execute("UPDATE images SET caption = ?", (caption,))
    labels.suggest(archive, photos[0], "event", "crime")
    labelling.add_editor_labels(archive, config.tasks, [ProposedLabel(photos[1], "event", "crime")])
    for path in "/desk/", "/desk/label":
        page = html.fromstring(editor.get(path).text)
        assert caption in page.text_content()
        assert not page.xpath("//*[@id='injected']")
    [row] = csv.DictReader(io.StringIO(editor.get("/desk/labels.csv").text))
    assert row["about"] == f"'{caption}"


def test_a_suggestion_whose_category_has_left_the_config_can_still_be_rejected(editor, archive, photos):
    number = labels.suggest(archive, photos[0], "weather", "rain")
    assert "rain" in editor.get("/desk/").text
    editor.post("/desk/reject", data={"only": number})
    assert states(archive) == [("rain", "rejected", 1)]


def test_a_form_sent_twice_gets_the_same_receipt_until_it_is_undone(editor, archive, photos):
    def post_twice(path, **form):
        first, second = (editor.post(path, data=form) for _ in range(2))
        assert first.location == second.location
        return first

    number = labels.suggest(archive, photos[0], "event", "crime")
    for verb, form in (
        ("accept", {"only": number}),
        ("accept", {"only": number}),
        ("reject", {"through": number}),
    ):
        span = query_of(post_twice(f"/desk/{verb}", **form))["span"]
        assert states(archive) == [("crime", f"{verb}ed", 1)]
        assert (
            post_twice("/desk/undo", span=span, back="runs?page=2").location
            == "runs?page=2&done=undone&count=1"
        )
    assert (
        post_twice("/desk/undo", span=span, back="//elsewhere.example").location == "./?done=undone&count=0"
    )
