"""Opens the archive that a config names."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from newsblaster.config import Config, load_config
from newsblaster.errors import NewsblasterError
from newsblaster.store.archive import DATABASE, Archive, open_archive
from newsblaster.store.categories import apply_renames


@contextmanager
def open_site(path: Path) -> Iterator[tuple[Config, Archive]]:
    config = load_config(path)
    if not (config.data / DATABASE).exists():
        raise NewsblasterError(f"There is no archive in {config.data} yet. `newsblaster run` starts one.")
    with open_archive(config.data, lambda opened: apply_renames(opened, config)) as archive:
        yield config, archive
