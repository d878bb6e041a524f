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

HOLLOW = "\0"  # marks a line to drop, as no TOML file can hold it


def make_source(address: str, name: str, section: str) -> SourceSettings:
    """An address may lack its scheme, or have a feed reader's. A source with no name gets its site's."""
    url = re.sub(r"^feed:(//)?", "", address.strip())
    url = url if "://" in url else f"https://{url}"
    try:
        return SourceSettings(name=name or site_of(url) or url, url=url, section=section)
    except ValueError:
        raise InputError(f'"{address}" is not a web address.') from None


def change_sources(
    config: Config, *, add: Iterable[SourceSettings] = (), remove: Collection[str] = ()
) -> None:
    """`remove` holds URLs. The file is written only if it is then still a sound config."""
    document = tomlkit.parse(read_text(config.path))
    sources = next(document[key] for key in document if to_id(key) == "sources")
    assert isinstance(sources, list)
    for position, source in reversed(list(enumerate(config.sources))):
        if source.url in remove and isinstance(sources, AoT):
            _hollow_out(sources[position])
        elif source.url in remove:
            del sources[position]
    for source in add:
        entry = tomlkit.table() if isinstance(sources, AoT) else tomlkit.inline_table()
        entry.update(source.model_dump(exclude_defaults=True))
        sources.append(entry)
    text = re.sub(rf"(?m)^.*{HOLLOW}.*\n(\r?\n)*", "", tomlkit.dumps(document))
    parse_config(text, config.path)
    path = config.path.resolve()
    mode = path.stat().st_mode
    write_atomically(path, text.encode())
    path.chmod(mode)


def _hollow_out(block: Table) -> None:
    """To tomlkit, the comments below a block are part of it, and deleting it would take them along."""
    for key in list(block):
        del block[key]
    block.trivia.comment = HOLLOW
