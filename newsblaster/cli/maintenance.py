"""Commands that copy the archive, add to it, and take from it."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from newsblaster.cli.archive import opened
from newsblaster.cli.options import DEFAULT_CONFIG, ConfigFile
from newsblaster.cli.runs import run_and_report
from newsblaster.cli.terminal import count, say, showing_progress
from newsblaster.errors import InputError, list_allowed

if TYPE_CHECKING:
    from newsblaster.stages.context import RunContext

app = typer.Typer()
remove_app = typer.Typer(help="Take an article, a photo or an outlet out for good.", no_args_is_help=True)
app.add_typer(remove_app, name="remove")


@app.command()
def backup(
    folder: Annotated[Path, typer.Argument(help="A new or empty folder.")],
    config: ConfigFile = DEFAULT_CONFIG,
) -> None:
    """Copy the config and the archive, also while they are in use."""
    import shutil
    from tempfile import TemporaryDirectory

    from newsblaster.store.backups import copy_archive

    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} exists, and is not an empty folder. Name a new one.")
    with opened(config) as (settings, archive), showing_progress() as progress:
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder, prefix="unfinished-") as scratch:
            copy_archive(archive, Path(scratch, "data"), progress)
            Path(scratch, "data").rename(folder / "data")
        shutil.copy2(settings.path, folder / DEFAULT_CONFIG)
    say(f"Backed up to {folder}. `newsblaster build` there brings the site back.")


@app.command("import")
def import_files(
    files: Annotated[list[Path], typer.Argument(metavar="WARC...", exists=True, dir_okay=False)],
    config: ConfigFile = DEFAULT_CONFIG,
) -> None:
    """Take articles and photos from WARC files, and publish."""
    from newsblaster.config import load_config
    from newsblaster.stages.import_warc import import_warcs

    run_and_report(load_config(config), "import", first=lambda context: import_warcs(context, files))


@remove_app.command()
def article(
    names: Annotated[list[str], typer.Argument(metavar="ID_OR_URL...")], config: ConfigFile = DEFAULT_CONFIG
) -> None:
    """Remove articles, and the photos that only they showed."""
    from crawler.urls import page_key, web_url
    from newsblaster.stages.remove import remove_articles
    from newsblaster.store import articles, deletion

    def remove(context: "RunContext") -> str:
        ids: set[int] = set()
        for name in names:
            key = web_url(name) and page_key(name)
            ids.update(found := articles.find_ids(context.archive, name, key))
            if not found and not deletion.was_deleted(context.archive, name, key):
                raise InputError(f'The archive has no article "{name}". Nothing was removed.')
        remove_articles(context, ids)
        return count(len(ids), "article")

    _remove(config, remove)


@remove_app.command()
def photo(
    ids: Annotated[list[str], typer.Argument(metavar="ID...")], config: ConfigFile = DEFAULT_CONFIG
) -> None:
    """Remove photos with their captions, and turn away any later copy."""
    from newsblaster.store import deletion, photos

    ids = [photo.strip().lower() for photo in ids]

    def remove(context: "RunContext") -> str:
        left = {photo for photo in ids if not photos.is_banned(context.archive, photo)}
        if unknown := min(
            (photo for photo in left if not photos.exists(context.archive, photo)), default=None
        ):
            raise InputError(f'The archive has no photo "{unknown}". Nothing was removed.')
        with context.archive.transaction():
            deletion.ban_photos(context.archive, left)
        return count(len(left), "photo")

    _remove(config, remove)


@remove_app.command()
def outlet(name: str, config: ConfigFile = DEFAULT_CONFIG) -> None:
    """Remove all of an outlet's articles, and its sources from the config."""
    from newsblaster.config.editing import change_sources
    from newsblaster.stages.remove import remove_articles
    from newsblaster.store import articles, deletion, sources

    source_urls: set[str] = set()

    def remove(context: "RunContext") -> str:
        known = sorted(
            {*sources.get_outlet_names(context.archive), *(source.name for source in context.config.sources)}
        )
        if not (meant := [outlet for outlet in known if outlet.casefold() == name.casefold()]):
            raise InputError(f'"{name}" is not an outlet. {list_allowed(name, known)}')
        urls = [source.url for source in context.config.sources if source.name in meant]
        if len(urls) == len(context.config.sources):
            raise InputError(f'"{name}" is the only outlet in {config}. Add another source first.')
        change_sources(context.config, remove=urls)
        source_urls.update(urls, sources.get_urls_by_outlet(context.archive, meant))
        remove_articles(context, ids := articles.get_ids_by_outlet(context.archive, meant, source_urls))
        return f"{count(len(ids), 'article')}, and {count(len(urls), 'source')} from {config}"

    _remove(config, remove)
    with opened(config) as (_, archive), archive.transaction():
        deletion.delete_sources(
            archive, source_urls
        )  # last, so that a removal that was stopped knows the name


def _remove(config: Path, remove: Callable[["RunContext"], str]) -> None:
    """What has gone already is no error: the site may still show it, if its removal was stopped."""
    from newsblaster.stages.remove import purge_deleted

    def first(context: "RunContext") -> None:
        removed = remove(context)
        purge_deleted(context.archive)
        say(f"Removed {removed}.")

    with opened(config) as (settings, _):
        run_and_report(settings, "remove", first=first)
