"""Search with Pagefind, over headlines, summaries and captions.

Pagefind cannot add to an index, so there is one for each shard of the archive, and the browser merges them.
"""

import json
import subprocess
from collections.abc import Collection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from newsblaster.errors import NewsblasterError
from newsblaster.site import paths
from newsblaster.site.extracts import Allowance
from newsblaster.site.pictures import caption_of
from newsblaster.site.press import Press, Sheets
from newsblaster.store.reading import photos, shards, stories
from newsblaster.store.reading.ledger import Unit
from pipeline.files import content_key

Entry = dict[str, Any]

REWORDED_SHARDS_A_NIGHT = 2
MOST_TEXTS = 20  # of one story's headlines, or one photo's captions
FRAGMENT_FILES = 250  # a shard's; otherwise there would be one for each page
RUNTIME = (
    "pagefind.js",
    "pagefind-worker.js",
    "pagefind-entry.json",
)  # its other scripts are ready-made forms


def enter(press: Press, story_ids: Collection[int], photo_ids: Collection[str], everything: bool) -> bool:
    """Whether something that could be found has left the site."""
    ledger = press.ledger
    entries = {paths.story(story): _story_entry(press, story) for story in story_ids}
    entries |= {paths.photo(photo): _photo_entry(press, photo) for photo in photo_ids}
    if everything:
        entries = dict.fromkeys(shards.pages(ledger)) | entries
    present = sorted((entry["date"], page, entry) for page, entry in entries.items() if entry)
    reduced = [page for _, page, entry in present if shards.enter(ledger, page, entry)]
    withdrawn = [page for page, entry in entries.items() if not entry and shards.withdraw(ledger, page)]
    return bool(reduced or withdrawn)


def stale_units(press: Press) -> list[Unit]:
    stale = shards.take_stale(press.ledger, REWORDED_SHARDS_A_NIGHT)
    return [Unit("shard list"), *(Unit("shard", str(number)) for number in stale)]


def shard_list(press: Press, _: str) -> Sheets:
    return Sheets({"search/shards.json": json.dumps(shards.filled(press.ledger)).encode()})


def shard(press: Press, number: str) -> Sheets:
    if not (entries := shards.entries(press.ledger, int(number))):
        return Sheets()
    with TemporaryDirectory() as scratch:
        pages, index = Path(scratch, "pages"), Path(scratch, "index")
        for page, entry in entries.items():
            (pages / page).parent.mkdir(parents=True, exist_ok=True)
            (pages / page).write_bytes(press.fill("search/entry.html", page, **entry))
        _run_pagefind(pages, index)
        wanted = (file for file in index.rglob("*.*") if file.name in RUNTIME or _is_data(file))
        return Sheets({f"search/{number}/{f.relative_to(index).as_posix()}": f.read_bytes() for f in wanted})


def _is_data(file: Path) -> bool:
    return file.suffix.startswith((".pf_", ".pagefind"))


def _run_pagefind(pages: Path, index: Path) -> None:
    from pagefind_bin import get_executable

    options = ["--site", str(pages), "--output-path", str(index), "--max-fragments", str(FRAGMENT_FILES)]
    done = subprocess.run([get_executable(), *options], cwd=pages, capture_output=True, text=True)
    if done.returncode:
        raise NewsblasterError(f"Pagefind could not index the site, which stays as it was: {done.stderr}")


def _story_entry(press: Press, number: int) -> Entry | None:
    if not stories.stands_alone(press.archive, number):
        return None
    reports, told = stories.reports(press.archive, number), stories.installments(press.archive, number)[-1]
    summary = Allowance(reports).quote(told.summary)
    headlines = dict.fromkeys(report.title for report in reports if report.title != told.title)
    return {
        "kind": "story",
        "title": told.title,
        "texts": [*(quote.text for quote in summary), *list(headlines)[:MOST_TEXTS]],
        "date": reports[0].dated,
        "articles": [report.id for report in reports],
    }


def _photo_entry(press: Press, photo: str) -> Entry | None:
    if (picture := press.picture(photo)) is None:
        return None
    appearances = photos.appearances_of(press.archive, photo)
    captions = dict.fromkeys(filter(None, map(caption_of, appearances)))
    return {
        "kind": "photo",
        "title": picture.caption or appearances[0].title,
        "texts": list(captions)[:MOST_TEXTS],
        "date": appearances[0].dated,
        "articles": [content_key(appearance.url.encode())[:8] for appearance in appearances],
    }
