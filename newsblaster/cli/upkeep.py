"""Commands that copy the archive, add to it, and take from it."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from newsblaster.cli.archive import opened
from newsblaster.cli.cycles import run_and_report
from newsblaster.cli.options import DEFAULT_CONFIG, ConfigFile
from newsblaster.cli.terminal import count, say, showing_progress
from newsblaster.errors import InputError, choices

if TYPE_CHECKING:
    from newsblaster.stages.work import Work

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
    from newsblaster.stages.warc import import_warcs

    run_and_report(load_config(config), "import", first=lambda work: import_warcs(work, files))


@remove_app.command()
def article(
    names: Annotated[list[str], typer.Argument(metavar="ID_OR_URL...")], config: ConfigFile = DEFAULT_CONFIG
) -> None:
    """Remove articles, and the photos that only they showed."""
    from crawler.urls import page_key, web_url
    from newsblaster.stages.removal import remove_articles
    from newsblaster.store import deletion

    def remove(work: "Work") -> str:
        articles: set[int] = set()
        for name in names:
            key = web_url(name) and page_key(name)
            articles.update(found := deletion.articles_named(work.archive, name, key))
            if not found and not deletion.was_deleted(work.archive, name, key):
                raise InputError(f'The archive has no article "{name}". Nothing was removed.')
        remove_articles(work, articles)
        return count(len(articles), "article")

    _remove(config, remove)


@remove_app.command()
def photo(
    ids: Annotated[list[str], typer.Argument(metavar="ID...")], config: ConfigFile = DEFAULT_CONFIG
) -> None:
    """Remove photos with their captions, and turn away any later copy."""
    from newsblaster.store import deletion, photos

    ids = [photo.strip().lower() for photo in ids]

    def remove(work: "Work") -> str:
        left = {photo for photo in ids if not photos.is_banned(work.archive, photo)}
        if unknown := min((photo for photo in left if not photos.exists(work.archive, photo)), default=None):
            raise InputError(f'The archive has no photo "{unknown}". Nothing was removed.')
        with work.archive.transaction():
            deletion.ban_photos(work.archive, left)
        return count(len(left), "photo")

    _remove(config, remove)


@remove_app.command()
def outlet(name: str, config: ConfigFile = DEFAULT_CONFIG) -> None:
    """Remove all of an outlet's articles, and its sources from the config."""
    from newsblaster.config.editing import change_sources
    from newsblaster.stages.removal import remove_articles
    from newsblaster.store import deletion

    sources: set[str] = set()

    def remove(work: "Work") -> str:
        known = sorted({*deletion.outlets(work.archive), *(source.name for source in work.config.sources)})
        if not (meant := [outlet for outlet in known if outlet.casefold() == name.casefold()]):
            raise InputError(f'"{name}" is not an outlet. {choices(name, known)}')
        urls = [source.url for source in work.config.sources if source.name in meant]
        if len(urls) == len(work.config.sources):
            raise InputError(f'"{name}" is the only outlet in {config}. Add another source first.')
        change_sources(work.config, remove=urls)
        sources.update(urls, deletion.sources_of_outlet(work.archive, meant))
        remove_articles(work, articles := deletion.articles_of_outlet(work.archive, meant, sources))
        return f"{count(len(articles), 'article')}, and {count(len(urls), 'source')} from {config}"

    _remove(config, remove)
    with opened(config) as (_, archive), archive.transaction():
        deletion.delete_sources(archive, sources)  # last, so that a removal that was stopped knows the name


def _remove(config: Path, remove: Callable[["Work"], str]) -> None:
    """What has gone already is no error: the site may still show it, if its removal was stopped."""
    from newsblaster.stages.removal import erase_remains

    def first(work: "Work") -> None:
        removed = remove(work)
        erase_remains(work.archive)
        say(f"Removed {removed}.")

    with opened(config) as (settings, _):
        run_and_report(settings, "remove", first=first)
