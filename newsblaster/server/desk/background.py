"""Does slow work outside the requests, whose pages then ask for the result until it is there."""

import secrets
import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from flask import abort
from werkzeug import Response

from newsblaster.errors import BusyError

MAX_UNFINISHED = 5
MAX_KEPT = 30
WAIT_SECONDS = 2  # for which a request waits for a result

Input = TypeVar("Input", bound=Hashable)
Result = TypeVar("Result")


@dataclass(frozen=True)
class BackgroundJob(Generic[Input, Result]):
    given: Input
    future: Future[Result] = field(default_factory=Future)

    def await_result(self) -> Result | None:
        """Returns None if the job needs longer than a request should take."""
        return self.future.result() if wait([self.future], WAIT_SECONDS).done else None


class BackgroundJobs(Generic[Input, Result]):
    """Runs one job at a time. Inputs stay in memory under random ids, so no page or URL need hold them."""

    def __init__(self, work: Callable[[Input], Result]) -> None:
        self._work = work
        self._jobs: dict[str, BackgroundJob[Input, Result]] = {}
        self._lock, self._running = threading.Lock(), threading.Lock()

    def start(self, given: Input) -> str:
        """Returns the id of a new job, or of an unfinished one with the same input."""
        with self._lock:
            unfinished = {job.given: job_id for job_id, job in self._jobs.items() if not job.future.done()}
            if given in unfinished:
                return unfinished[given]
            if len(unfinished) >= MAX_UNFINISHED:
                raise BusyError("The server is still busy with earlier ones. Try again in a minute.")
            job_id, job = secrets.token_hex(8), BackgroundJob[Input, Result](given)
            self._jobs = dict([*self._jobs.items(), (job_id, job)][-MAX_KEPT:])
        # A daemon, unlike an executor's threads, so that Ctrl-C does not wait for it.
        threading.Thread(target=self._run, args=(job,), daemon=True).start()
        return job_id

    def get(self, job_id: str) -> BackgroundJob[Input, Result]:
        return self._jobs.get(job_id) or abort(
            410, "The server no longer has this result. Please start again."
        )

    def _run(self, job: BackgroundJob[Input, Result]) -> None:
        with self._running:
            try:
                job.future.set_result(self._work(job.given))
            except Exception as error:  # noqa: BLE001 (the request that asks for the result raises it)
                job.future.set_exception(error)


def reload_until(is_done: object, page: Response) -> Response:
    if not is_done:
        page.headers["Refresh"] = "1"
    return page
