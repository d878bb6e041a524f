"""What the stages of one run share."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property, partial
from typing import TYPE_CHECKING

from newsblaster.config import Config
from newsblaster.encoders import stored_encoders
from newsblaster.stages.clock_evidence import ClockEvidence
from newsblaster.store.archive import Archive
from pipeline.classify.records import Task
from pipeline.progress import Progress

if TYPE_CHECKING:
    from pipeline.classify.selection import FitFunction
    from pipeline.encoders import Encoders


@dataclass
class RunStats:
    """What a run has done."""

    sources_reached: int = 0
    source_errors: dict[str, str] = field(default_factory=dict)  # by URL, without credentials
    articles: int = 0
    changed: int = 0  # articles, as are the withdrawn
    withdrawn: int = 0
    photos: int = 0
    stories: int = 0
    pages: int = 0
    pruned: int = 0  # articles
    photos_paused: bool = False
    clock_doubt: str = ""  # why the system clock was not trusted
    assumed_time: str | None = None  # `RunContext.now`, once the clock has been checked
    training: dict[str, str] = field(default_factory=dict)  # the outcome, by task
    skipped: Counter[str] = field(default_factory=Counter)
    skipped_by_source: dict[str, Counter[str]] = field(default_factory=dict)  # by URL, as are the errors
    seconds: dict[str, float] = field(default_factory=dict)


@dataclass
class RunContext:
    config: Config
    archive: Archive
    now: datetime
    progress: Progress
    stats: RunStats
    clock: ClockEvidence | None = None  # by which `now` changes; None if the caller has set the time
    fitters: dict[Task, "FitFunction"] = field(default_factory=dict, init=False)

    @property
    def system_time(self) -> datetime:
        """The run's start by the system clock, which the schedule and the crawler go by."""
        return self.clock.system_time if self.clock else self.now

    @cached_property
    def encoders(self) -> "Encoders":
        from newsblaster.distributed.encoding import DaskEncoders  # loads NumPy

        scheduler = self.config.compute.scheduler
        factory = partial(DaskEncoders, scheduler) if scheduler else None
        return stored_encoders(self.config, self.archive, self.progress, factory)
