"""Changes the sources in a config, and keeps its comments."""

import re
from collections.abc import Collection, Iterable

import tomlkit
from tomlkit.items import AoT, Table

from crawler.urls import site_of
from newsblaster.config.loading import parse_config
from newsblaster.config.schema import Config
from newsblaster.config.settings import SourceSettings
from newsblaster.errors import InputError
from newsblaster.formats.text import read_text
from newsblaster.identifiers import to_id
from pipeline.files import write_atomically

DROP_MARKER = "\0"  # marks a line to drop, as no TOML file can hold it


def make_source(address: str, name: str, section: str) -> SourceSettings:
    """Builds a source from an address that may have no scheme, or `feed:`. The default name is its site's."""
    url = re.sub(r"^feed:(//)?", "", address.strip())
    url = url if "://" in url else f"https://{url}"
    try:
        return SourceSettings(name=name or site_of(url) or url, url=url, section=section)
    except ValueError:
        raise InputError(f'"{address}" is not a web address.') from None


def change_sources(
    config: Config, *, add: Iterable[SourceSettings] = (), remove: Collection[str] = ()
) -> None:
    """Adds sources, and removes others by URL. Writes the file only if the result is a valid config."""
    document = tomlkit.parse(read_text(config.path))
    sources = next(document[key] for key in document if to_id(key) == "sources")
    assert isinstance(sources, list)
    for position, source in reversed(list(enumerate(config.sources))):
        if source.url in remove and isinstance(sources, AoT):
            _mark_for_removal(sources[position])
        elif source.url in remove:
            del sources[position]
    for source in add:
        entry = tomlkit.table() if isinstance(sources, AoT) else tomlkit.inline_table()
        entry.update(source.model_dump(exclude_defaults=True))
        sources.append(entry)
    text = re.sub(rf"(?m)^.*{DROP_MARKER}.*\n(\r?\n)*", "", tomlkit.dumps(document))
    parse_config(text, config.path)
    path = config.path.resolve()
    mode = path.stat().st_mode
    write_atomically(path, text.encode())
    path.chmod(mode)


def _mark_for_removal(block: Table) -> None:
    """Empties a block and marks its header, since deleting it would also delete the comments below it."""
    for key in list(block):
        del block[key]
    block.trivia.comment = DROP_MARKER
