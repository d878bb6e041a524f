"""Search with Pagefind, over the headlines, summaries, captions and credits that pages show.

Pagefind cannot add to an index, so there is one for each shard of the archive, and the browser merges them.
"""

import json
import subprocess
import unicodedata
from collections.abc import Collection
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from newsblaster.errors import NewsblasterError
from newsblaster.formats.search_words import find_other_spellings, split_search_words
from newsblaster.site import paths
from newsblaster.site.context import RenderContext, RenderedFiles
from newsblaster.site.display_photos import MAX_CREDIT_LENGTH, caption_of
from newsblaster.site.quotes import QuoteBudget, shorten
from newsblaster.site.timeline import build_timeline
from newsblaster.store import filters, photo_appearances
from newsblaster.store.manifest import search_shards
from newsblaster.store.manifest.database import BuildTarget
from pipeline.files import content_key

Entry = dict[str, Any]

MAX_REWORDED_SHARDS_PER_RUN = 2
MAX_TEXTS = 100  # of one story's headlines, or one photo's captions
MAX_HEADLINE_LENGTH = 400
MAX_FRAGMENT_FILES = 250  # per shard; by default Pagefind writes one for each page
# For a word that it lacks, Pagefind answers with any indexed word that begins it: "me" for "Merkel".
# With this letter at the end of every word, no word begins another.
WORD_END = "ǂ"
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
        {
            "search/shards.json": json.dumps(search_shards.get_nonempty(context.manifest)).encode(),
            "search/languages.json": json.dumps(filters.get_languages(context.archive)).encode(),
        }
    )


def render_shard(context: RenderContext, number: str) -> RenderedFiles:
    if not (entries := search_shards.get_entries(context.manifest, int(number))):
        return RenderedFiles()
    with TemporaryDirectory() as scratch:
        pages, index = Path(scratch, "pages"), Path(scratch, "index")
        for folder in {page.rpartition("/")[0] for page in entries}:
            (pages / folder).mkdir(parents=True, exist_ok=True)
        for page, entry in entries.items():
            words = {"title": _to_tokens(entry["title"]), "texts": list(map(_to_tokens, entry["texts"]))}
            (pages / page).write_bytes(context.render("search/entry.html", page, **entry | words))
        _run_pagefind(pages, index)
        wanted = (file for file in index.rglob("*.*") if file.name in RUNTIME_FILES or _is_data(file))
        return RenderedFiles(
            {f"search/{number}/{f.relative_to(index).as_posix()}": f.read_bytes() for f in wanted}
        )


def _to_tokens(text: str) -> str:
    return "".join(map(_to_token, split_search_words(f"{text} {find_other_spellings(text)}")))


@lru_cache(20_000)
def _to_token(word: str) -> str:
    """Spells a search word so that Pagefind leaves it whole. It would drop marks, so they become digits."""
    decomposed = unicodedata.normalize("NFD", f"{word}{WORD_END} ")
    return "".join(str(ord(each)) if unicodedata.category(each)[0] == "M" else each for each in decomposed)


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
    if not context.has_story_page(number):
        return None
    story_articles = context.get_articles(number)
    versions, budget = context.get_versions(number), QuoteBudget(story_articles)
    latest = versions[-1]
    quotes = budget.quote([*latest.whats_new, *(c for c in latest.summary if c not in latest.whats_new)])
    quotes += (
        quote for day in build_timeline(context, story_articles, versions, budget) for quote in day.news
    )
    headlines = dict.fromkeys(article.title for article in story_articles if article.title != latest.title)
    return {
        "kind": "story",
        "title": shorten(latest.title, MAX_HEADLINE_LENGTH),
        "texts": [
            *(quote.text for quote in quotes),
            *(shorten(headline, MAX_HEADLINE_LENGTH) for headline in list(headlines)[:MAX_TEXTS]),
        ],
        "date": story_articles[0].dated,
        "outlets": sorted({paths.slug(article.outlet) for article in story_articles}),
        "articles": [_edit_key(article.id, article.edits) for article in story_articles],
    }


def _photo_entry(context: RenderContext, photo: str) -> Entry | None:
    if (display_photo := context.get_photo(photo)) is None:
        return None
    appearances = photo_appearances.get_by_photo(context.archive, photo)
    captions = dict.fromkeys(filter(None, map(caption_of, appearances)))
    credits = dict.fromkeys(shorten(use.credit, MAX_CREDIT_LENGTH) for use in appearances if use.credit)
    return {
        "kind": "photo",
        "title": display_photo.caption or appearances[0].title,
        "texts": [*list(captions)[:MAX_TEXTS], *list(credits)[:MAX_TEXTS]],
        "date": appearances[0].dated,
        "outlets": sorted({paths.slug(use.outlet) for use in appearances}),
        "articles": [_edit_key(content_key(use.url.encode())[:8], use.edits) for use in appearances],
    }
