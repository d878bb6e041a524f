"""`search` finds photos, stories or articles in the archive."""

import sys
from collections.abc import Callable
from typing import Annotated, Any

import typer

from newsblaster.api import ArchiveReader
from newsblaster.api.records import FilterOptions
from newsblaster.cli import filter_options as by
from newsblaster.cli.options import DEFAULT_CONFIG, ConfigFile
from newsblaster.cli.progress import showing_progress
from newsblaster.cli.terminal import count, print_rows, say
from newsblaster.errors import InputError
from newsblaster.store.text_search import Kind, Order

SEARCHES: dict[Kind, Callable[..., Any]] = {
    "stories": ArchiveReader.search_stories,
    "articles": ArchiveReader.search_articles,
    "photos": ArchiveReader.search_photos,
}
SINGULAR = {"stories": "story", "articles": "article", "photos": "photo"}


def search(
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="[WORDS]...", help='Words, "a phrase", or what a photo shows.'),
    ] = None,
    kind: Annotated[Kind, typer.Option("--in", case_sensitive=False, help="What to find.")] = "photos",
    like: Annotated[
        str, typer.Option(metavar="PHOTO", help="Find photos like this one: a photo's id, or a file.")
    ] = "",
    labels: by.LabelFilter = None,
    outlet: by.OutletFilter = "",
    section: by.SectionFilter = "",
    language: by.LanguageFilter = "",
    first_day: by.FirstDay = "",
    last_day: by.LastDay = "",
    sort: Annotated[Order, typer.Option(case_sensitive=False, help="The order of matches.")] = "relevance",
    limit: Annotated[int, typer.Option(min=1, metavar="N", help="How many results to print.")] = 10,
    matches_only: Annotated[
        bool, typer.Option("--matches-only", help="Print no photos that only resemble the words.")
    ] = False,
    config_file: ConfigFile = DEFAULT_CONFIG,
) -> None:
    query = " ".join(words or ()).strip()
    if bool(query) == bool(like):
        raise InputError("Give either words to search for, or --like with a photo's id or a file.")
    if like and (kind, sort) != ("photos", "relevance"):
        raise InputError("--like finds photos, the closest first, so it takes neither --in nor --sort.")
    filters = FilterOptions(
        labels=labels or (),
        outlet=outlet,
        section=section,
        language=language,
        first_day=first_day,
        last_day=last_day,
    )
    if like:
        with showing_progress() as progress, ArchiveReader(config_file, progress) as reader:
            similar = reader.photos_like(like, limit=limit, **filters)
        print_rows(row for row in similar if row["match"] or not matches_only)
        if not any(row["match"] for row in similar):
            say("No photo fits well; these come closest." if similar else "No photo was found.")
        return

    with showing_progress() as progress, ArchiveReader(config_file, progress) as reader:
        found = SEARCHES[kind](reader, query, sort=sort, limit=limit, **filters)
    print_rows(found)
    sys.stdout.flush()  # before a model is loaded
    say(f"{count(found.total, SINGULAR[kind], kind)} matched.")
    if kind == "photos" and len(found) < limit and not matches_only:
        with showing_progress() as progress, ArchiveReader(config_file, progress) as reader:
            closest = reader.photos_resembling(query, limit=limit - len(found), **filters)
        if closest:
            say("These photos do not have the words, but come closest by their looks and captions:")
        print_rows(closest)
