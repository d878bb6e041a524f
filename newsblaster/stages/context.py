"""What the stages of one run share."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING

from newsblaster.config import Config
from newsblaster.store.archive import Archive, thumbnail_key
from newsblaster.store.vectors import StoredVectorCache
from pipeline.progress import Progress

if TYPE_CHECKING:
    from pipeline.encoders import Encoders


@dataclass
class RunStats:
    """What a run has done."""

    sources_reached: int = 0
    source_errors: dict[str, str] = field(default_factory=dict)
    articles: int = 0
    photos: int = 0
    stories: int = 0
    pages: int = 0
    pruned: int = 0  # articles
    photos_paused: bool = False
    training: dict[str, str] = field(default_factory=dict)  # the outcome, by task
    skipped: Counter[str] = field(default_factory=Counter)
    seconds: dict[str, float] = field(default_factory=dict)


@dataclass
class RunContext:
    config: Config
    archive: Archive
    now: datetime
    progress: Progress
    stats: RunStats

    @cached_property
    def encoders(self) -> "Encoders":
        from newsblaster.distributed.encoding import DaskEncoders
        from pipeline.encoders import Encoders

        config, vectors = self.config, StoredVectorCache(self.archive)
        settings = (config.text_model, config.image_model, vectors, self.progress, thumbnail_key)
        scheduler = config.compute.scheduler
        return DaskEncoders(scheduler, *settings) if scheduler else Encoders(*settings)
