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
from newsblaster.site.context import RenderContext, RenderedFiles
from newsblaster.site.display_photos import caption_of
from newsblaster.site.quotes import QuoteBudget
from newsblaster.store import articles, photo_appearances, stories, story_versions
from newsblaster.store.manifest import search_shards
from newsblaster.store.manifest.database import BuildTarget
from pipeline.files import content_key

Entry = dict[str, Any]

MAX_REWORDED_SHARDS_PER_RUN = 2
MAX_TEXTS = 20  # of one story's headlines, or one photo's captions
MAX_FRAGMENT_FILES = 250  # per shard; by default Pagefind writes one for each page
# Pagefind's other scripts are ready-made forms, which the site does not use.
RUNTIME_FILES = ("pagefind.js", "pagefind-worker.js", "pagefind-entry.json")


def update_entries(
    context: RenderContext, story_ids: Collection[int], photo_ids: Collection[str], everything: bool
) -> bool:
    """Updates the items' search entries, and returns whether searchable content was removed."""
    manifest = context.manifest
    entries = {paths.story(story): _story_entry(context, story) for story in story_ids}
    entries |= {paths.photo(photo): _photo_entry(context, photo) for photo in photo_ids}
    if everything:
        entries = dict.fromkeys(search_shards.get_pages(manifest)) | entries
    present = sorted((entry["date"], page, entry) for page, entry in entries.items() if entry)
    reduced = [page for _, page, entry in present if search_shards.save_entry(manifest, page, entry)]
    deleted = [
        page for page, entry in entries.items() if not entry and search_shards.delete_entry(manifest, page)
    ]
    return bool(reduced or deleted)


def take_stale_targets(context: RenderContext) -> list[BuildTarget]:
    stale = search_shards.take_stale(context.manifest, MAX_REWORDED_SHARDS_PER_RUN)
    return [BuildTarget("search shard list"), *(BuildTarget("search shard", str(number)) for number in stale)]


def render_shard_list(context: RenderContext, _: str) -> RenderedFiles:
    return RenderedFiles(
        {"search/shards.json": json.dumps(search_shards.get_nonempty(context.manifest)).encode()}
    )


def render_shard(context: RenderContext, number: str) -> RenderedFiles:
    if not (entries := search_shards.get_entries(context.manifest, int(number))):
        return RenderedFiles()
    with TemporaryDirectory() as scratch:
        pages, index = Path(scratch, "pages"), Path(scratch, "index")
        for page, entry in entries.items():
            (pages / page).parent.mkdir(parents=True, exist_ok=True)
            (pages / page).write_bytes(context.render("search/entry.html", page, **entry))
        _run_pagefind(pages, index)
        wanted = (file for file in index.rglob("*.*") if file.name in RUNTIME_FILES or _is_data(file))
        return RenderedFiles(
            {f"search/{number}/{f.relative_to(index).as_posix()}": f.read_bytes() for f in wanted}
        )


def _is_data(file: Path) -> bool:
    return file.suffix.startswith((".pf_", ".pagefind"))


def _run_pagefind(pages: Path, index: Path) -> None:
    from pagefind_bin import get_executable

    options = ["--site", str(pages), "--output-path", str(index), "--max-fragments", str(MAX_FRAGMENT_FILES)]
    done = subprocess.run([get_executable(), *options], cwd=pages, capture_output=True, text=True)
    if done.returncode:
        raise NewsblasterError(f"Pagefind could not index the site, which stays as it was: {done.stderr}")


def _edit_key(article: int | str, edits: int) -> int | str:
    """Returns a key by which an edited article counts as lost, so its old words leave the index at once."""
    return f"{article}.{edits}" if edits else article


def _story_entry(context: RenderContext, number: int) -> Entry | None:
    if not stories.has_own_page(context.archive, number):
        return None
    story_articles = articles.get_summarized_metadata(context.archive, number)
    latest = story_versions.get_all(context.archive, number)[-1]
    summary = QuoteBudget(story_articles).quote(latest.summary)
    headlines = dict.fromkeys(article.title for article in story_articles if article.title != latest.title)
    return {
        "kind": "story",
        "title": latest.title,
        "texts": [*(quote.text for quote in summary), *list(headlines)[:MAX_TEXTS]],
        "date": story_articles[0].dated,
        "articles": [_edit_key(article.id, article.edits) for article in story_articles],
    }


def _photo_entry(context: RenderContext, photo: str) -> Entry | None:
    if (display_photo := context.get_photo(photo)) is None:
        return None
    appearances = photo_appearances.get_by_photo(context.archive, photo)
    captions = dict.fromkeys(filter(None, map(caption_of, appearances)))
    return {
        "kind": "photo",
        "title": display_photo.caption or appearances[0].title,
        "texts": list(captions)[:MAX_TEXTS],
        "date": appearances[0].dated,
        "articles": [_edit_key(content_key(use.url.encode())[:8], use.edits) for use in appearances],
    }
