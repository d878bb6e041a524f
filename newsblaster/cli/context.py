"""Loads the models for the commands that use them outside a run."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from newsblaster.cli.progress import showing_progress
from newsblaster.config import Config, load_config
from newsblaster.stages.context import RunContext, RunStats
from newsblaster.store.sites import open_site
from pipeline.encoders import Encoders
from pipeline.progress import Progress


@contextmanager
def open_context(path: Path) -> Iterator[RunContext]:
    """Yields a context for a command that uses the archive's models outside a run."""
    with open_site(path) as (config, archive), showing_progress() as progress:
        yield RunContext(config, archive, datetime.now(UTC), progress, RunStats())


def load_optional_config(path: Path | None) -> Config | None:
    return load_config(path) if path else None


def load_encoders(config: Config | None, progress: Progress) -> Encoders:
    if config is None:
        return Encoders(progress=progress)
    return Encoders(config.named_text_model, config.image_model, progress=progress)
