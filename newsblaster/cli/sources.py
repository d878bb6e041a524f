"""Commands for the list of sources."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from newsblaster.cli.options import DEFAULT_CONFIG, ConfigFile
from newsblaster.cli.terminal import count, print_rows, say, showing_progress
from newsblaster.errors import InputError, NewsblasterError

if TYPE_CHECKING:
    from crawler.records import SourceFailed, SourceListed
    from newsblaster.config import Config

app = typer.Typer(help="Add, check, import and export sources.", no_args_is_help=True)


@app.command()
def add(
    url: Annotated[str, typer.Argument(help="A feed, a news sitemap, or a page that leads to one.")],
    name: Annotated[str, typer.Option(help="The outlet's name. Without it, its host's.")] = "",
    section: Annotated[str, typer.Option(help="The publisher's own section for it.")] = "",
    config: ConfigFile = DEFAULT_CONFIG,
) -> None:
    """Find an address's feed, try it, and add it to the config."""
    from crawler.records import SourceFailed
    from newsblaster.config import load_config
    from newsblaster.config.editing import change_sources, make_source

    settings = load_config(config)
    source = make_source(url, name, section)
    [outcome] = _try(settings, [source.url]).values()
    if isinstance(outcome, SourceFailed) or not outcome.links:
        reason = outcome.reason if isinstance(outcome, SourceFailed) else "it lists no articles"
        raise NewsblasterError(f"{source.shown_url} was not added: {reason}.")
    behind = [listing.url for listing in outcome.validators if listing.url != source.url]
    if len(behind) == 1 and "sitemap" not in behind[0]:  # an index's sitemaps come and go
        source = source.model_copy(update={"url": behind[0]})
    if known := next((known for known in settings.sources if known.url == source.url), None):
        raise InputError(f'{source.shown_url} is in {config} already, as "{known.name}".')
    change_sources(settings, add=[source])
    say(f'Added "{source.name}" ({source.shown_url}), which lists {count(len(outcome.links), "article")}.')


@app.command()
def check(config: ConfigFile = DEFAULT_CONFIG) -> None:
    """Try every source, and store nothing. Exits with 1 if any fails."""
    from crawler.records import SourceListed
    from newsblaster.config import load_config

    settings = load_config(config)
    outcomes = _try(settings, [source.url for source in settings.sources])
    rows = []
    for source in settings.sources:
        outcome = outcomes[source.url]
        articles = len(outcome.links) if isinstance(outcome, SourceListed) else 0
        error = None if isinstance(outcome, SourceListed) else outcome.reason
        rows.append({"name": source.name, "url": source.shown_url, "articles": articles, "error": error})
    print_rows(rows)
    if failed := sum(row["error"] is not None for row in rows):
        raise NewsblasterError(f"{failed} of {count(len(rows), 'source')} failed.")


@app.command("import")
def import_opml(
    file: Annotated[Path, typer.Argument(help="An OPML file.")], config: ConfigFile = DEFAULT_CONFIG
) -> None:
    """Add a feed reader's list. A folder named like a section gives its feeds that section."""
    from crawler.urls import page_key
    from newsblaster.config import load_config
    from newsblaster.config.editing import change_sources, make_source
    from newsblaster.config.tasks import find_label
    from newsblaster.formats.opml import read_opml

    settings, outlines = load_config(config), list(read_opml(file))
    if not outlines:
        raise InputError(f"{file} lists no feeds: it has no <outline> with an xmlUrl.")
    known, added = {page_key(source.shown_url) for source in settings.sources}, []
    for outline in outlines:
        sections = filter(None, (find_label(settings.tasks["section"], folder) for folder in outline.folders))
        try:
            source = make_source(outline.url, outline.name, next(sections, ""))
        except InputError as error:
            say(f"Left out: {error}")
            continue
        if (key := page_key(source.shown_url)) not in known:
            known.add(key)
            added.append(source)
    change_sources(settings, add=added)
    say(f"Added {len(added)} of {count(len(outlines), 'feed')}. `newsblaster sources check` tries them.")


@app.command("export")
def export_opml(config: ConfigFile = DEFAULT_CONFIG) -> None:
    """Print the sources as OPML."""
    from newsblaster.config import load_config
    from newsblaster.formats.opml import Outline, write_opml

    settings = load_config(config)
    folders = {category.id: (category.name,) for category in settings.tasks["section"].categories}
    outlines = (
        Outline(source.name, source.shown_url, folders.get(settings.section_of(source), ()))
        for source in settings.sources
    )
    sys.stdout.buffer.write(write_opml(settings.site.title, outlines))


def _try(config: "Config", urls: Sequence[str]) -> dict[str, "SourceListed | SourceFailed"]:
    from dataclasses import replace

    from crawler.crawl import crawl
    from crawler.records import CrawlSource, NoSeenUrls, Plan, SourceFailed, SourceListed

    manners = replace(config.crawl.manners, max_articles_per_source=sys.maxsize)
    outcomes: dict[str, SourceListed | SourceFailed] = {}
    with showing_progress() as progress:
        for event in crawl(Plan(tuple(map(CrawlSource, urls)), NoSeenUrls(), manners, follow_links=False)):
            if isinstance(event, SourceListed | SourceFailed):
                outcomes[event.source] = event
            progress("Trying sources", len(outcomes), len(urls))
    return outcomes
