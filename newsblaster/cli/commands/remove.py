"""`remove` deletes articles, photos or an outlet from the archive and the site."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from crawler.urls import page_key, web_url
from newsblaster.cli.commands.run import run_and_report
from newsblaster.cli.options import DEFAULT_CONFIG, ConfigFile
from newsblaster.cli.terminal import count, say
from newsblaster.config.editing import edit_config
from newsblaster.config.source_edits import remove_sources
from newsblaster.errors import InputError, list_allowed
from newsblaster.stages.context import RunContext
from newsblaster.stages.remove import purge_deleted, remove_articles
from newsblaster.store import articles, deletion, photos, sources
from newsblaster.store.sites import open_site

app = typer.Typer(no_args_is_help=True)


@app.command()
def article(
    names: Annotated[list[str], typer.Argument(metavar="ID_OR_URL...")],
    config_file: ConfigFile = DEFAULT_CONFIG,
) -> None:
    """Remove articles, and the photos that only they showed."""

    def remove(context: RunContext) -> str:
        ids: set[int] = set()
        for name in names:
            key = web_url(name) and page_key(name)
            ids.update(found := articles.find_ids(context.archive, name, key))
            if not found and not deletion.was_deleted(context.archive, name, key):
                raise InputError(f'The archive has no article "{name}". Nothing was removed.')
        remove_articles(context, ids)
        return count(len(ids), "article")

    _remove(config_file, remove)


@app.command()
def photo(
    ids: Annotated[list[str], typer.Argument(metavar="ID...")], config_file: ConfigFile = DEFAULT_CONFIG
) -> None:
    """Remove photos with their captions, and reject any later duplicate."""
    ids = [photo.strip().lower() for photo in ids]

    def remove(context: RunContext) -> str:
        left = {photo for photo in ids if not photos.is_banned(context.archive, photo)}
        if unknown := min(
            (photo for photo in left if not photos.exists(context.archive, photo)), default=None
        ):
            raise InputError(f'The archive has no photo "{unknown}". Nothing was removed.')
        with context.archive.transaction():
            deletion.ban_photos(context.archive, left)
        return count(len(left), "photo")

    _remove(config_file, remove)


@app.command()
def outlet(name: str, config_file: ConfigFile = DEFAULT_CONFIG) -> None:
    """Remove all of an outlet's articles, and its sources from the config."""
    source_urls: set[str] = set()

    def remove(context: RunContext) -> str:
        known = sorted(
            {*sources.get_outlet_names(context.archive), *(source.name for source in context.config.sources)}
        )
        if not (matches := [outlet for outlet in known if outlet.casefold() == name.casefold()]):
            raise InputError(f'"{name}" is not an outlet. {list_allowed(name, known)}')
        urls = [source.url for source in context.config.sources if source.name in matches]
        if len(urls) == len(context.config.sources):
            raise InputError(f'"{name}" is the only outlet in {config_file}. Add another source first.')
        with edit_config(config_file) as draft:
            remove_sources(draft, urls)
        source_urls.update(urls, sources.get_urls_by_outlet(context.archive, matches))
        remove_articles(context, ids := articles.get_ids_by_outlet(context.archive, matches, source_urls))
        return f"{count(len(ids), 'article')}, and {count(len(urls), 'source')} from {config_file}"

    _remove(config_file, remove)
    with open_site(config_file) as (_, archive), archive.transaction():
        # The sources go last, so that an interrupted removal can still find the outlet by its name.
        deletion.delete_sources(archive, source_urls)


def _remove(config_file: Path, remove: Callable[[RunContext], str]) -> None:
    """Removes and republishes. An item that is already gone is no error, as the site may still show it."""

    def first(context: RunContext) -> None:
        removed = remove(context)
        purge_deleted(context.archive)
        say(f"Removed {removed}.")

    with open_site(config_file) as (config, _):
        run_and_report(config, "remove", first=first)
