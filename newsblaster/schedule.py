"""Polls the sources through the day, and publishes at set times, each job in a child process."""

import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from apscheduler.job import Job
from apscheduler.jobstores.memory import MemoryJobStore
from apscheduler.schedulers.background import BackgroundScheduler

from newsblaster.config import Config, load_config
from newsblaster.deadlines import last_deadline
from newsblaster.errors import InputError, NewsblasterError
from newsblaster.notify import KILLED, report_failure
from newsblaster.store import runs
from newsblaster.store.archive import open_archive

TICK_SECONDS = 20
RETRY_DELAY = timedelta(minutes=15)
STOP_GRACE_SECONDS = 5  # before a job that was asked to stop is killed
MAX_JOB_HOURS = 24  # so that a hung job cannot hold up every later edition


@dataclass
class JobPlanner:
    """Decides from the archive which job is due, so that a missed run is simply still due."""

    config: Config
    _last_attempts: dict[str, datetime] = field(default_factory=dict)

    def take_job(self, now: datetime) -> str | None:
        with open_archive(self.config.data) as archive:
            published, polled = (runs.get_last_success(archive, job, now) for job in ("run", "crawl"))
        interval = timedelta(minutes=self.config.schedule.poll_minutes)
        if (
            published < last_deadline(self.config.schedule.publish_at, self.config.schedule.zone, now)
            or not (self.config.output / "index.html").exists()
        ):
            command, pause = "run", RETRY_DELAY
        elif interval and now - max(published, polled) >= interval:
            command, pause = "crawl", interval
        else:
            return None
        if timedelta(0) <= now - self._last_attempts.get(command, runs.NEVER) < pause:
            return None
        self._last_attempts[command] = now
        return command


class _Jobs:
    def __init__(self, config: Config, log: Callable[[str], None]) -> None:
        self._config, self._log, self._planner = config, log, JobPlanner(config)
        self._lock = threading.Lock()
        self._child: subprocess.Popen[bytes] | None = None
        self._command, self._started = "", 0.0
        self._last_error = ""  # logged once, not at every tick

    def tick(self) -> None:
        with self._lock:
            if self._child:
                if (status := self._child.poll()) is None:
                    if time.monotonic() - self._started < MAX_JOB_HOURS * 3600:
                        return
                    _terminate(self._child)
                    self._log_event(
                        f"The job was stopped after {MAX_JOB_HOURS} hours. The next goes on with its work."
                    )
                    self._alert(self._command, f"It was stopped after {MAX_JOB_HOURS} hours.")
                elif (
                    status == InputError.exit_status
                ):  # a job that cannot read the config has no destinations
                    self._alert(self._command, "The config or a template is faulty. The log says how.")
                elif status < 0:  # a killed job cannot report its own end
                    self._log_event(f"The job was killed by signal {-status}, and will be tried again.")
                    self._alert(self._command, KILLED)
                self._child = None
            try:
                if command := self._planner.take_job(datetime.now(UTC)):
                    self._start(command)
                self._last_error = ""
            except (NewsblasterError, OSError) as error:
                if str(error) != self._last_error:
                    self._log_event(f"No job can start. {error}")
                    self._alert("run", str(error))
                self._last_error = str(error)

    def _start(self, command: str) -> None:
        self._log_event(f"Starting `{command}`.")
        # -P: a user's folder that is named like one of our packages must not be imported.
        arguments = [sys.executable, "-P", "-m", "newsblaster", command, "--config", str(self._config.path)]
        self._child = subprocess.Popen(arguments, stdin=subprocess.DEVNULL)
        self._command, self._started = command, time.monotonic()

    def _alert(self, command: str, cause: str) -> None:
        with suppress(InputError):  # the destinations may have changed since the start
            self._config = load_config(self._config.path)
        report_failure(self._config, command, cause)

    def _log_event(self, message: str) -> None:
        self._log(f"{datetime.now(self._config.schedule.zone):%Y-%m-%d %H:%M} {message}")

    def stop(self) -> None:
        with self._lock:
            if self._child:
                _terminate(self._child)


class _TickStore(MemoryJobStore):  # type: ignore[misc]
    """Makes the tick due after a jump of the clock.

    APScheduler would wait out a jump back, and list every tick that a jump forward has skipped.
    """

    def get_due_jobs(self, now: datetime) -> list[Job]:
        for job in self.get_all_jobs():
            if abs(job.next_run_time - now) > timedelta(seconds=TICK_SECONDS):
                job.next_run_time = now
                self.update_job(job)
        return list(super().get_due_jobs(now))


class _TickScheduler(BackgroundScheduler):  # type: ignore[misc]
    def _process_jobs(self) -> float:
        """Returns the wait for the next tick, which a jump back during this call must not lengthen."""
        wait: float | None = super()._process_jobs()
        return TICK_SECONDS if wait is None else min(wait, TICK_SECONDS)


def _terminate(child: "subprocess.Popen[bytes]") -> None:
    child.terminate()
    try:
        child.wait(STOP_GRACE_SECONDS)
    except subprocess.TimeoutExpired:
        child.kill()
        child.wait()


@contextmanager
def run_schedule(config: Config, log: Callable[[str], None]) -> Iterator[None]:
    config.check_environment()
    schedule, jobs = config.schedule, _Jobs(config, log)
    polling = f", and sources are polled every {schedule.poll_minutes} minutes" * bool(schedule.poll_minutes)
    times = ", ".join(f"{time_of_day:%H:%M}" for time_of_day in schedule.publish_at)
    log(f"An edition is published at {times} ({schedule.zone}){polling}.")
    scheduler = _TickScheduler(timezone=UTC, job_defaults={"coalesce": True, "misfire_grace_time": None})
    scheduler.add_jobstore(_TickStore())
    scheduler.add_job(jobs.tick, "interval", seconds=TICK_SECONDS, next_run_time=datetime.now(UTC))
    scheduler.start()
    try:
        yield
    finally:
        scheduler.shutdown()
        jobs.stop()
