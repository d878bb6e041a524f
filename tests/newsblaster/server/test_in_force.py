"""The desk's page of the labels in force."""

from urllib.parse import urljoin

import pytest
from lxml import html

from newsblaster import labelling
from newsblaster.labelling import ProposedLabel
from newsblaster.server.desk import in_force
from newsblaster.store import effective_labels, labels
from tests.newsblaster.server.test_desk import query_of


@pytest.fixture(autouse=True)
def _labelled(backend, monkeypatch, archive, config, photos):
    monkeypatch.setattr(backend.republisher, "request", lambda: None)
    archive.db.execute("UPDATE images SET caption = 'Café <b>Größe</b>' WHERE photo = ?", (photos[1],))
    labelling.accept_suggestions(archive, config.tasks, [labels.suggest(archive, "a1", "genre", "filler")])
    archive.db.execute("UPDATE labels SET decided = '2020-05-05T12:00:00.000000+00:00'")
    given = [
        (photos[0], "event", "crime"),
        (photos[0], "event", "other"),
        (photos[1], "event", "crime"),
        (photos[1], "missing-keyword", "flag"),
        (photos[2], "missing-country", "MT"),
    ]
    labelling.add_editor_labels(archive, config.tasks, map(ProposedLabel._make, given))


def listed(editor, query=""):
    return html.fromstring(editor.get(f"/desk/in-force?{query}").text).xpath(
        "//*[@class='change']/strong/text()"
    )


def test_filters(editor, photos, monkeypatch):
    for query, expected in {
        "": ["Malta", "flag", "Crime", "Other", "Filler"],
        "label=event": ["Crime", "Other"],
        "label=event/other": ["Other"],
        "label=missing-keyword": ["flag"],
        "by=readers": ["Filler"],
        "by=editor&disagrees=on": ["Crime"],
        "from=2020-05-04&to=2020-05-06": ["Filler"],
        "from=2021-01-01&label=genre": [],
        "q=grosse+CAFE": ["flag", "Crime"],
        "q=malta": ["Malta"],
        f"q={photos[0]}": ["Other"],
    }.items():
        assert listed(editor, query) == expected, query
    assert "Café &lt;b&gt;" in editor.get("/desk/in-force").text
    assert editor.get("/desk/in-force?from=soon").status_code == 422
    monkeypatch.setattr(in_force, "PAGE_SIZE", 2)
    assert 'href="?by=editor&amp;page=2"' in editor.get("/desk/in-force?by=editor").text
    assert (listed(editor, "page=2"), listed(editor, "page=99")) == (["Crime", "Other"], ["Filler"])


@pytest.mark.parametrize("field", ["selected", "through"])
def test_handing_back_can_be_repeated_and_spares_a_newer_label(editor, archive, config, photos, field):
    page = html.fromstring(editor.get("/desk/in-force?label=event").text)
    action = urljoin("/desk/", page.find_class("in-force")[0].action)
    form = {field: page.xpath(f"//*[@name='{field}']/@value")}
    labelling.add_editor_labels(archive, config.tasks, [ProposedLabel(photos[1], "event", "politics")])
    first, second = (query_of(editor.post(action, data=form)) for _ in range(2))
    assert first == second
    assert (first["count"], first["label"]) == ("1", "event")
    assert listed(editor) == ["Politics", "Malta", "flag", "Filler"]
    assert not effective_labels.get(archive, photos[0], "event").accepted
