import asyncio

import pytest

from crawler.errors import MAX_POSTPONEMENTS, MAX_TRIES, PostponedError
from crawler.web import hosts


def turns_granted(host, between=lambda: None):
    async def take_turns():
        for granted in range(20):
            try:
                async with host.turn():
                    between()
            except PostponedError:
                return granted
        return None

    return asyncio.run(take_turns())


def test_only_waiting_that_the_host_imposes_tries_our_patience(monkeypatch):
    monkeypatch.setattr(hosts, "TIME_BUDGET", 0.01)
    paced, demanding, busy = (
        hosts.HostThrottle(delay=0.003),
        hosts.HostThrottle(delay=0),
        hosts.HostThrottle(delay=0),
    )
    demanding.obey_crawl_delay(0.003)
    assert turns_granted(paced) is None
    assert turns_granted(demanding) == 4
    assert turns_granted(busy, lambda: busy.pause(0.003)) == 4


def test_a_long_crawl_delay_gives_a_crawl_a_few_turns(monkeypatch):
    monkeypatch.setattr(hosts, "MAX_WAIT", 0.001)
    monkeypatch.setattr(hosts, "MAX_LONG_WAITS", 0.005)
    host = hosts.HostThrottle(delay=0)
    host.obey_crawl_delay(0.002)
    assert turns_granted(host) == 3


def test_failures_count_only_in_a_row():
    host = hosts.HostThrottle(delay=0)
    assert turns_granted(host, lambda: (host.record_failure(), host.record_success())) is None
    assert turns_granted(host, host.record_failure) == hosts.MAX_FAILURES_IN_A_ROW


@pytest.mark.parametrize(("failures", "again"), [(MAX_TRIES, True), (MAX_POSTPONEMENTS, False)])
def test_what_was_never_asked_for_waits_longer_but_not_for_ever(failures, again):
    assert PostponedError().should_retry(failures) is again
