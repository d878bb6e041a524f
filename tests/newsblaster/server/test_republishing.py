from queue import Queue

import pytest

from newsblaster.server import republishing
from newsblaster.server.republishing import Republisher


@pytest.fixture(autouse=True)
def _no_pause(monkeypatch):
    monkeypatch.setattr(republishing, "PAUSE", 0)


def test_requests_during_a_round_share_the_next():
    begun, may_end = Queue(), Queue()
    republisher = Republisher(lambda: (begun.put(True), may_end.get()), print)
    first = republisher.request()
    begun.get()
    [second] = {republisher.request() for _ in range(50)}
    may_end.put(True)
    begun.get()
    assert (first.is_set(), second.is_set()) == (True, False)
    may_end.put(True)
    second.wait()


def test_a_failure_is_told_once_and_does_not_stop_later_rounds(log):
    failures = [OSError("No space left on device")] * 2

    def publish():
        if failures:
            raise failures.pop()

    republisher, seen = Republisher(publish, log.append), []
    for _ in range(3):
        republisher.request().wait()
        seen.append(republisher.failure)
    assert seen == ["No space left on device", "No space left on device", ""]
    assert len(log) == 1
