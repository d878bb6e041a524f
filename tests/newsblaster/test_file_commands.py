import json
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image
from skimage import data

from newsblaster.config import load_config
from tests.loopback import Reply, Site

FERRY = "A passenger ferry ran aground off Port Maren on Monday, and rescuers took 212 people ashore."
PAGE = f"""<html><article><h1>Ferry runs aground</h1>
<figure><img src="/ferry.jpg"><figcaption>The ferry lists off Port Maren.</figcaption></figure>
<p>{FERRY}</p><p>Nobody was hurt, the coast guard said, although the vessel may take days to refloat.</p>
<p>An inquiry will ask why the crew kept to full speed in thick fog.</p></article></html>"""


def lines(*rows):
    return "".join(f"{json.dumps(row)}\n" for row in rows)


def test_extract_takes_rows_files_and_addresses(empty):
    (empty.folder / "saved").mkdir()
    (empty.folder / "saved/page.html").write_text(PAGE)
    rows = (
        {"id": 7, "url": "https://gazette.example/a", "path": ".\\page.html"},
        {"id": 8, "path": "lost.html"},
    )
    (empty.folder / "saved/list.jsonl").write_text(lines(*rows))
    with Site() as site:
        site.routes["/a"] = Reply(PAGE)
        listed, lost, saved, fetched = empty.rows(
            "extract", "saved/list.jsonl", "saved/page.html", site.url("/a")
        )
    assert (listed["id"], listed["images"][0]["url"]) == (7, "https://gazette.example/ferry.jpg")
    assert listed["images"][0]["caption"] == "The ferry lists off Port Maren."
    assert listed["text"].startswith(FERRY)
    assert listed["text"] == saved["text"] == fetched["text"]
    assert "No such file" in lost["rejection"]


def test_extract_goes_on_past_a_page_that_crashes_its_parser(empty, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[1] / "crawler/poison"))
    (empty.folder / "bad.html").write_text("POISON crash")
    (empty.folder / "good.html").write_text(PAGE)
    bad, good = empty.rows("extract", "bad.html", "good.html")
    assert bad["rejection"] == "set aside: reading it crashed"
    assert good["text"].startswith(FERRY)


def test_cluster_reads_csv_and_goes_on_past_an_empty_text(empty):
    table = f"ID;Title;Text\na;Ferry runs aground;{FERRY}\nb;;\nc;Rovers win the cup;\nd;Ferry stuck;{FERRY}"
    a, b, c, d = (row["story"] for row in empty.rows("cluster", "-", input=table))
    assert a == d
    assert len({a, b, c}) == 3


def test_summarize_cites_its_articles(empty):
    stories = lines(
        {"id": "s", "articles": [{"title": "", "text": ""}, {"title": "Ferry aground", "text": FERRY}]},
        {"id": "t", "articles": []},
    )
    told, untold = empty.rows("summarize", "-", input=stories)
    assert told["sentences"] == [{"text": FERRY, "article": 1}]
    assert untold["sentences"] == []


def test_classify_as_installed_and_from_a_training_file(empty):
    Image.fromarray(data.rocket()).save(empty.folder / "pad.png")
    [row] = empty.rows("classify", "-", "--task", "setting", input=lines({"id": 1, "image": "pad.png"}))
    assert row["label"] == "outdoor"
    assert 0.5 < row["confidence"] <= 1

    (empty.folder / "train.csv").write_text(
        "text,label\nA cat purrs,Pet\nA dog barks,pet\nA bus stops,Ride\nA tram turns,Ride"
    )
    [row] = empty.rows("classify", "-", "--task", "mine", "--train", "train.csv", input="text\nA kitten naps")
    assert row["label"] == "Pet"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run"], "There is no config at config.toml. Write one with `newsblaster init`"),
        (["cluster", "nowhere.csv"], "Cannot read nowhere.csv: No such file"),
        (["classify", "-", "--task", "evnt"], 'Did you mean "event"?'),
        (["classify", "-", "--task", "event", "--method", "magic"], "magic"),
    ],
)
def test_a_wrong_call_is_explained(empty, arguments, message):
    assert message in empty.call(*arguments, input="text\nA fire", status=2).stderr


def test_init_writes_a_config_but_never_over_one(empty):
    empty.call("init")
    assert len(load_config(empty.folder / "config.toml").sources) > 50
    assert "exists already" in empty.call("init", status=2).stderr


def test_help_loads_nothing_heavy():
    probe = "import sys, newsblaster.cli; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", probe], capture_output=True, text=True, check=True
    ).stdout.split()
    assert {"numpy", "pydantic", "lxml", "flask", "rich", "scrapy"}.isdisjoint(loaded)
