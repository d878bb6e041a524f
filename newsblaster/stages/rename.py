"""Renames sources in the config, and their articles in the archive."""

from collections.abc import Collection
from pathlib import Path

from newsblaster.config.editing import edit_config
from newsblaster.config.source_edits import set_name
from newsblaster.store import sources
from newsblaster.store.archive import DATABASE, open_archive


def rename_sources(config_file: Path, urls: Collection[str], name: str) -> None:
    """The config changes first, since a crawl would finish an interrupted renaming from it."""
    with edit_config(config_file) as draft:
        former_names = {source.name for source in draft.config.sources if source.url in urls}
        set_name(draft, urls, name)
    config = draft.config
    renamed = [source for source in config.sources if source.url in urls]
    if not (renamed and (config.data / DATABASE).exists()):
        return
    with open_archive(config.data) as archive, archive.transaction():
        # An outlet that is renamed as a whole takes along the articles of the sources that it once had.
        unused_names = former_names - {source.name for source in config.sources}
        for url in {*urls, *sources.get_urls_by_outlet(archive, unused_names)}:
            sources.rename(archive, url, renamed[0].name)
