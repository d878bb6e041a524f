"""`sources` manages the sources in the config."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from crawler.crawl import crawl
from crawler.records import CrawlSource, NoSeenUrls, Plan, SourceFailed, SourceListed
from crawler.urls import page_key
from newsblaster.cli.options import DEFAULT_CONFIG, ConfigFile
from newsblaster.cli.progress import showing_progress
from newsblaster.cli.terminal import count, print_rows, say
from newsblaster.config import Config, load_config
from newsblaster.config.editing import change_sources, make_source
from newsblaster.config.tasks import find_label
from newsblaster.errors import InputError, NewsblasterError
from newsblaster.formats.opml import Outline, read_opml, write_opml
from newsblaster.store.archive import DATABASE, open_archive
from newsblaster.store.source_health import judge_listing, judge_pages

app = typer.Typer(no_args_is_help=True)


@app.command()
def add(
    url: Annotated[str, typer.Argument(help="A feed, a news sitemap, or a page that leads to one.")],
    name: Annotated[str, typer.Option(help="The outlet's name. Without it, its host's.")] = "",
    section: Annotated[str, typer.Option(help="The publisher's own section for it.")] = "",
    config_file: ConfigFile = DEFAULT_CONFIG,
) -> None:
    """Find an address's feed, try it, and add it to the config."""
    config = load_config(config_file)
    source = make_source(url, name, section)
    [outcome] = _try_sources(config, [source.url]).values()
    if isinstance(outcome, SourceFailed) or not outcome.links:
        reason = outcome.reason if isinstance(outcome, SourceFailed) else "it lists no articles"
        raise NewsblasterError(f"{source.shown_url} was not added: {reason}.")
    listings = [listing.url for listing in outcome.validators if listing.url != source.url]
    if len(listings) == 1 and "sitemap" not in listings[0]:  # an index's sitemaps come and go
        source = source.model_copy(update={"url": listings[0]})
    if known := next((known for known in config.sources if known.url == source.url), None):
        raise InputError(f'{source.shown_url} is in {config_file} already, as "{known.name}".')
    change_sources(config, add=[source])
    say(f'Added "{source.name}" ({source.shown_url}), which lists {count(len(outcome.links), "article")}.')


@app.command()
def check(config_file: ConfigFile = DEFAULT_CONFIG) -> None:
    """Try every source, and store nothing. Exits with 1 if any fails."""
    config = load_config(config_file)
    outcomes = _try_sources(config, [source.url for source in config.sources])
    rows, judged = [], _judge_stored_pages(config)
    for source in config.sources:
        outcome = outcomes[source.url]
        articles = len(outcome.links) if isinstance(outcome, SourceListed) else 0
        error = None if isinstance(outcome, SourceListed) else outcome.reason
        warning, share = judged.get(source.url, (None, None))
        if isinstance(outcome, SourceListed) and outcome.stats:
            warning = judge_listing(outcome.stats, datetime.now(UTC)) or warning
        rows.append(
            {
                "name": source.name,
                "url": source.shown_url,
                "articles": articles,
                "error": error,
                "warning": warning,
                "read_in_full": share,
            }
        )
    print_rows(rows)
    if failed := sum(row["error"] is not None for row in rows):
        raise NewsblasterError(f"{failed} of {count(len(rows), 'source')} failed.")


@app.command("import")
def import_opml(
    file: Annotated[Path, typer.Argument(help="An OPML file.")], config_file: ConfigFile = DEFAULT_CONFIG
) -> None:
    """Add a feed reader's list. A folder named like a section gives its feeds that section."""
    config, outlines = load_config(config_file), list(read_opml(file))
    if not outlines:
        raise InputError(f"{file} lists no feeds: it has no <outline> with an xmlUrl.")
    known, added = {page_key(source.shown_url) for source in config.sources}, []
    for outline in outlines:
        sections = filter(None, (find_label(config.tasks["section"], folder) for folder in outline.folders))
        try:
            source = make_source(outline.url, outline.name, next(sections, ""))
        except InputError as error:
            say(f"Left out: {error}")
            continue
        if (key := page_key(source.shown_url)) not in known:
            known.add(key)
            added.append(source)
    change_sources(config, add=added)
    say(f"Added {len(added)} of {count(len(outlines), 'feed')}. `newsblaster sources check` tries them.")


@app.command("export")
def export_opml(config_file: ConfigFile = DEFAULT_CONFIG) -> None:
    """Print the sources as OPML."""
    config = load_config(config_file)
    folders = {category.id: (category.name,) for category in config.tasks["section"].categories}
    outlines = (
        Outline(source.name, source.shown_url, folders.get(config.section_of(source), ()))
        for source in config.sources
    )
    sys.stdout.buffer.write(write_opml(config.site.title, outlines))


def _judge_stored_pages(config: Config) -> dict[str, tuple[str | None, float | None]]:
    if not (config.data / DATABASE).exists():
        return {}
    with open_archive(config.data) as archive:
        return {source.url: judge_pages(archive, source.url) for source in config.sources}


def _try_sources(config: Config, urls: Sequence[str]) -> dict[str, SourceListed | SourceFailed]:
    policy = replace(config.crawl.policy, max_articles_per_source=sys.maxsize)
    outcomes: dict[str, SourceListed | SourceFailed] = {}
    with showing_progress() as progress:
        for event in crawl(Plan(tuple(map(CrawlSource, urls)), NoSeenUrls(), policy, follow_links=False)):
            if isinstance(event, SourceListed | SourceFailed):
                outcomes[event.source] = event
            progress("Trying sources", len(outcomes), len(urls))
    return outcomes
