"""`sources` manages the sources in the config."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from newsblaster.cli.options import DEFAULT_CONFIG, ConfigFile
from newsblaster.cli.progress import showing_progress
from newsblaster.cli.terminal import count, print_rows, say
from newsblaster.config import Config, load_config, source_edits
from newsblaster.config.editing import edit_config
from newsblaster.config.settings import SourceSettings
from newsblaster.errors import InputError, NewsblasterError
from newsblaster.stages.rename import rename_sources
from newsblaster.stages.source_trial import SourceTrial, try_sources
from newsblaster.store.archive import DATABASE, open_archive
from newsblaster.store.source_health import judge_pages

app = typer.Typer(no_args_is_help=True)

NameOrUrl = Annotated[
    str,
    typer.Argument(metavar="NAME_OR_URL", help="A source's URL, or an outlet's name for all its sources."),
]


@app.command()
def add(
    url: Annotated[str, typer.Argument(help="A feed, a news sitemap, or a page that leads to one.")],
    name: Annotated[str, typer.Option(help="The outlet's name. Without it, its host's.")] = "",
    section: Annotated[str, typer.Option(help="The publisher's own section for it.")] = "",
    config_file: ConfigFile = DEFAULT_CONFIG,
) -> None:
    """Find an address's feed, try it, and add it to the config."""
    config = load_config(config_file, needs_sources=False)
    [trial] = _try_with_progress(config, [source_edits.make_source(url, name, section)])
    source = trial.source
    if trial.refusal:
        raise NewsblasterError(f"{source.shown_url} was not added: {trial.refusal}.")
    with edit_config(config_file) as draft:
        if known := source_edits.find_listed(draft.config, source.url):
            raise InputError(f'{source.shown_url} is in {config_file} already, as "{known.name}".')
        source_edits.add_sources(draft, [source])
    say(f'Added "{source.name}" ({source.shown_url}), which lists {count(len(trial.links), "article")}.')


@app.command()
def check(config_file: ConfigFile = DEFAULT_CONFIG) -> None:
    """Try every source that is not paused, and store nothing. Exits with 1 if any fails."""
    config = load_config(config_file)
    rows, judged, sources = [], _judge_stored_pages(config), config.active_sources
    for source, trial in zip(sources, _try_with_progress(config, sources), strict=True):
        warning, share = judged.get(source.url, (None, None))
        rows.append(
            {
                "name": source.name,
                "url": source.shown_url,
                "articles": len(trial.links),
                "error": trial.error,
                "warning": trial.warning or warning,
                "read_in_full": share,
            }
        )
    print_rows(rows)
    if failed := sum(row["error"] is not None for row in rows):
        raise NewsblasterError(f"{failed} of {count(len(rows), 'source')} failed.")


@app.command()
def pause(source: NameOrUrl, config_file: ConfigFile = DEFAULT_CONFIG) -> None:
    """Stop crawling a source, and keep it in the config."""
    with edit_config(config_file) as draft:
        source_edits.set_paused(draft, urls := _find_urls(draft.config, source), True)
    say(f"Paused {count(len(urls), 'source')}.")


@app.command()
def resume(source: NameOrUrl, config_file: ConfigFile = DEFAULT_CONFIG) -> None:
    """Crawl a paused source again."""
    with edit_config(config_file) as draft:
        source_edits.set_paused(draft, urls := _find_urls(draft.config, source), False)
    say(f"Resumed {count(len(urls), 'source')}.")


@app.command()
def rename(source: NameOrUrl, new_name: str, config_file: ConfigFile = DEFAULT_CONFIG) -> None:
    """Give a source, and its stored articles, another outlet name."""
    rename_sources(config_file, urls := _find_urls(load_config(config_file), source), new_name)
    say(f"Renamed {count(len(urls), 'source')}. The site follows at the next run or `newsblaster build`.")


@app.command()
def remove(source: NameOrUrl, config_file: ConfigFile = DEFAULT_CONFIG) -> None:
    """Take a source out of the config, and keep its articles."""
    with edit_config(config_file) as draft:
        source_edits.remove_sources(draft, urls := _find_urls(draft.config, source))
    say(f"Removed {count(len(urls), 'source')}. The articles stay; `newsblaster remove outlet` deletes them.")


@app.command("import")
def import_opml(
    file: Annotated[Path, typer.Argument(help="An OPML file.")], config_file: ConfigFile = DEFAULT_CONFIG
) -> None:
    """Add a feed reader's list. A folder named like a section gives its feeds that section."""
    listed, added, left_out = source_edits.import_opml(config_file, file)
    for reason in left_out:
        say(f"Left out: {reason}")
    say(f"Added {len(added)} of {count(listed, 'feed')}. `newsblaster sources check` tries them.")


@app.command("export")
def export_opml(config_file: ConfigFile = DEFAULT_CONFIG) -> None:
    """Print the sources as OPML."""
    sys.stdout.buffer.write(source_edits.export_opml(load_config(config_file)))


def _find_urls(config: Config, name_or_url: str) -> list[str]:
    return [source.url for source in source_edits.find_sources(config, name_or_url)]


def _judge_stored_pages(config: Config) -> dict[str, tuple[str | None, float | None]]:
    if not (config.data / DATABASE).exists():
        return {}
    with open_archive(config.data) as archive:
        return {source.url: judge_pages(archive, source.url) for source in config.sources}


def _try_with_progress(config: Config, sources: Sequence[SourceSettings]) -> list[SourceTrial]:
    with showing_progress() as progress:
        return try_sources(config, sources, progress)
