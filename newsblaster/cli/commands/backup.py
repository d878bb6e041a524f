"""`backup` copies the config and the archive."""

import shutil
import stat
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from newsblaster.cli.options import DEFAULT_CONFIG, ConfigFile
from newsblaster.cli.progress import showing_progress
from newsblaster.cli.terminal import say
from newsblaster.config.schema import is_within
from newsblaster.errors import InputError
from newsblaster.store.backups import copy_archive
from newsblaster.store.sites import open_site


def backup(
    folder: Annotated[Path, typer.Argument(help="A new or empty folder.")],
    config_file: ConfigFile = DEFAULT_CONFIG,
) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} exists, and is not an empty folder. Name a new one.")
    with open_site(config_file) as (config, archive), showing_progress() as progress:
        if is_within(folder, config.output):
            raise InputError(f"{folder} lies inside {config.output}, all of which is public. Name another.")
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder, prefix="unfinished-") as scratch:
            copy_archive(archive, Path(scratch, "data"), progress)
            Path(scratch, "data").rename(folder / "data")
        shutil.copy2(config.path, folder / DEFAULT_CONFIG)
        (folder / DEFAULT_CONFIG).chmod(config.path.stat().st_mode | stat.S_IWUSR)
    say(f"Backed up to {folder}. `newsblaster build` there brings the site back.")
