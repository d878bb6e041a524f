"""`search` finds photos in the archive."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

import typer

from newsblaster.cli.archive import open_site
from newsblaster.cli.options import DEFAULT_CONFIG, ConfigFile
from newsblaster.cli.progress import showing_progress
from newsblaster.cli.terminal import print_rows, say
from newsblaster.errors import InputError
from newsblaster.search.filters import parse_filters
from newsblaster.search.searcher import PhotoSearcher
from newsblaster.store import keywords, photo_revisions
from newsblaster.store.archive import Archive
from newsblaster.store.filters import get_first_appearance
from pipeline.retrieval import Hit


def search(
    words: Annotated[
        list[str] | None, typer.Argument(metavar="[WORDS]...", help="What the photo shows.")
    ] = None,
    like: Annotated[
        str, typer.Option(metavar="PHOTO", help="Find photos like this one: a photo's id, or a file.")
    ] = "",
    label: Annotated[
        list[str] | None,
        typer.Option(metavar="TASK=LABEL", help="Such as event=disaster; repeat it for more."),
    ] = None,
    outlet: Annotated[str, typer.Option(metavar="NAME", help="Only photos that this outlet ran.")] = "",
    first_day: Annotated[
        str, typer.Option("--from", metavar="DAY", help="Published on this day or later.")
    ] = "",
    last_day: Annotated[
        str, typer.Option("--to", metavar="DAY", help="Published on this day or earlier.")
    ] = "",
    limit: Annotated[int, typer.Option(min=1, metavar="N", help="How many photos to print.")] = 10,
    config_file: ConfigFile = DEFAULT_CONFIG,
) -> None:
    description = " ".join(words or ()).strip()
    if bool(description) == bool(like):
        raise InputError("Give either words that describe a photo, or --like with a photo's id or a file.")

    with open_site(config_file) as (config, archive):
        filters = parse_filters(config, archive, label or (), outlet, first_day, last_day)
        photo = like.strip().lower()
        with showing_progress() as progress:
            searcher = PhotoSearcher(config, progress)
            if description:
                query = searcher.request_for_text(description)
            elif photo.isalnum() and not Path(like).exists():
                query = searcher.like_photo(archive, photo)
            elif Path(like).is_file():
                query = searcher.like_file(Path(like))
            else:
                raise InputError(f"There is no file {like}.")
            hits = searcher.rank(archive, query, limit, filters)
        print_rows(_rows(archive, hits))
    if not any(hit.match for hit in hits):
        say("No photo fits well; these come closest." if hits else "No photo was found.")


def _rows(archive: Archive, hits: Sequence[Hit]) -> Iterator[dict[str, object]]:
    for hit in hits:
        for photo in photo_revisions.get_current(archive, [hit.id]):
            yield {
                "id": hit.id,
                "score": round(float(hit.score), 3),
                "match": bool(hit.match),
                "caption": photo.caption,
                "keywords": [keyword.word for keyword in keywords.get_effective(archive, hit.id)],
                **get_first_appearance(archive, hit.id),
                "file": str(archive.thumbnail(photo.file, "large")),
            }
