"""Adds, pauses, renames and removes a config's sources. Doing any of it twice changes nothing more."""

import re
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter, ValidationError

from crawler.urls import page_key, site_of, web_url
from newsblaster.config import toml_edits
from newsblaster.config.editing import ConfigDraft, edit_config, to_one_line
from newsblaster.config.schema import Config
from newsblaster.config.settings import SourceSettings
from newsblaster.config.tasks import find_label
from newsblaster.config.values import WebAddress, without_credentials
from newsblaster.errors import MAX_QUOTED_LENGTH, InputError, did_you_mean
from newsblaster.formats.opml import Outline, read_opml, write_opml

MAX_NAME_LENGTH = 200
MAX_IMPORTED_FEEDS = 2000
WEB_ADDRESS = TypeAdapter(WebAddress)


class ImportedFeeds(NamedTuple):
    listed: int
    added: list[SourceSettings]
    left_out: list[str]  # the reasons


def make_source(address: str, name: str, section: str) -> SourceSettings:
    """Builds a source from an address that may have no scheme, or `feed:`. The default name is its site's."""
    url = re.sub(r"^feed:(//)?", "", address.strip())
    url = url if "://" in url else f"https://{url}"
    try:
        is_valid = url.replace(" ", "").isprintable() and web_url(WEB_ADDRESS.validate_python(url))
    except ValidationError:
        is_valid = False
    if not is_valid:
        shown = address.rpartition("@")[2]  # a faulty address may hold its password anywhere before
        raise InputError(f'"{shown[:MAX_QUOTED_LENGTH]}" is not a web address.')
    name = without_credentials(name.strip()) or site_of(url)  # feed readers name untitled feeds by their URLs
    return SourceSettings(name=to_one_line(name, "name", MAX_NAME_LENGTH), url=url, section=section)


def find_sources(config: Config, name_or_url: str) -> list[SourceSettings]:
    """Returns the source with this URL, or all of an outlet's."""
    given, sources = name_or_url.strip(), config.sources
    found = [source for source in sources if source.url == given] or [
        source
        for source in sources
        if given == source.shown_url or given.casefold() == source.name.casefold()
    ]
    if not found:
        shown, known = without_credentials(given), (key for s in sources for key in (s.name, s.shown_url))
        raise InputError(f'"{shown}" is no source’s name or URL. {did_you_mean(shown, known)}'.strip())
    return found


def add_sources(draft: ConfigDraft, sources: Iterable[SourceSettings]) -> list[SourceSettings]:
    """Adds the sources that the config does not have under any spelling of their URLs, and returns them."""
    known, added = {page_key(source.url) for source in draft.config.sources}, []
    for source in sources:
        if (key := page_key(source.url)) not in known:
            known.add(key)
            added.append(source)
    if entries := [source.model_dump(exclude_defaults=True) for source in added]:
        draft.replace_text(toml_edits.append_entries(draft.text, "sources", entries))
    return added


def find_listed(config: Config, url: str) -> SourceSettings | None:
    """Returns the source that keeps `add_sources` from adding this URL."""
    return next((source for source in config.sources if page_key(source.url) == page_key(url)), None)


def remove_sources(draft: ConfigDraft, urls: Collection[str]) -> None:
    if len(positions := _positions(draft, urls)) == len(draft.config.sources):
        raise InputError(
            "That would leave no source, and a site needs one. Add another first, or pause this."
        )
    draft.replace_text(toml_edits.remove_entries(draft.text, "sources", positions))


def set_paused(draft: ConfigDraft, urls: Collection[str], paused: bool) -> None:
    _update(draft, urls, "paused", paused or None)


def set_name(draft: ConfigDraft, urls: Collection[str], name: str) -> None:
    _update(draft, urls, "name", to_one_line(name, "name", MAX_NAME_LENGTH))


def import_opml(config_file: Path, file: Path) -> ImportedFeeds:
    """Adds a feed reader's list. A folder named like a section gives its feeds that section."""
    if not (outlines := list(read_opml(file))):
        raise InputError(f"{file} lists no feeds: it has no <outline> with an xmlUrl.")
    if len(outlines) > MAX_IMPORTED_FEEDS:
        raise InputError(f"{file} lists {len(outlines):,} feeds, and an import takes {MAX_IMPORTED_FEEDS:,}.")
    with edit_config(config_file) as draft:
        sources, left_out = [], []
        for outline in outlines:
            sections = (find_label(draft.config.tasks["section"], folder) for folder in outline.folders)
            try:
                sources.append(make_source(outline.url, outline.name, next(filter(None, sections), "")))
            except InputError as error:
                left_out.append(str(error))
        return ImportedFeeds(len(outlines), add_sources(draft, sources), left_out)


def export_opml(config: Config) -> bytes:
    folders = {category.id: (category.name,) for category in config.tasks["section"].categories}
    outlines = (
        Outline(source.name, source.shown_url, folders.get(config.section_of(source), ()))
        for source in config.sources
    )
    return write_opml(config.site.title, outlines)


def _update(draft: ConfigDraft, urls: Collection[str], key: str, value: object | None) -> None:
    draft.replace_text(toml_edits.update_entries(draft.text, "sources", _positions(draft, urls), key, value))


def _positions(draft: ConfigDraft, urls: Collection[str]) -> list[int]:
    return [position for position, source in enumerate(draft.config.sources) if source.url in urls]
