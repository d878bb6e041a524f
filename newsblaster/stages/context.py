"""What the stages of one run share."""

from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, TypeVar

from newsblaster.config import Config
from newsblaster.encoders import stored_encoders, without_image_model
from newsblaster.stages.clock_evidence import ClockEvidence
from newsblaster.store.archive import Archive
from newsblaster.store.disk import is_low_on_space
from pipeline.classify.records import Task
from pipeline.progress import Progress

if TYPE_CHECKING:
    from pipeline.classify.selection import FitFunction
    from pipeline.encoders import Encoders

T = TypeVar("T")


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
    photos_paused: bool = False  # for lack of disk space, as is all other growth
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
    is_poll: bool = False  # for a crawl that no other stage follows
    is_early: bool = False  # for an early edition, which has no image model and leaves its work queued
    _reused: dict[Hashable, Any] = field(default_factory=dict, init=False)
    fitters: dict[Task, "FitFunction"] = field(default_factory=dict, init=False)

    @property
    def system_time(self) -> datetime:
        """The run's start by the system clock, which the schedule and the crawler go by."""
        return self.clock.system_time if self.clock else self.now

    @cached_property
    def encoders(self) -> "Encoders":
        config = without_image_model(self.config) if self.is_early else self.config
        return stored_encoders(config, self.archive, self.progress, self.encoder_factory)

    @property
    def encoder_factory(self) -> Callable[..., "Encoders"]:
        """The kind of `Encoders` that a run uses. Both kinds set aside an input that crashes a model."""
        from newsblaster.distributed.encoding import DaskEncoders  # these load NumPy
        from newsblaster.guarded_encoders import GuardedEncoders

        if scheduler := self.config.compute.scheduler:
            return partial(DaskEncoders, scheduler)
        return partial(GuardedEncoders, self.archive.folder)

    def reuse(self, key: Hashable, make: Callable[[], T]) -> T:
        """Makes a costly object once in a run, however often the stage that needs it is called."""
        if key not in self._reused:
            self._reused[key] = make()
        made: T = self._reused[key]
        return made

    def is_paused(self) -> bool:
        """Returns whether the run must add nothing more, as the disk has been nearly full during it."""
        if is_low_on_space(self.config):
            self.stats.photos_paused = True
        return self.stats.photos_paused
