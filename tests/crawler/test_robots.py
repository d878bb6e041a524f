import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.permissions import ROBOT_NAME
from crawler.web.robots import MAX_ROBOTS_BYTES, read_robots

URL = "https://gazette.example/news/1"


@pytest.mark.parametrize(
    ("line", "means_us"),
    [
        ("User-agent: Newsblaster", True),
        ("user agent  NEWSBLASTER/1.0  # the aggregator", True),
        ("Useragent: *newsblaster*", True),
        ("User-agent: *  # all of them", True),
        ("User-agent: news", False),
        ("User-agent: newsblaster-images", False),
        ("User-agent: *bot", False),
        ("User-agent:", False),
    ],
)
def test_whom_a_group_addresses(line, means_us):
    rules = read_robots(f"User-agent: first\rDisallow: /old\r\r{line}\rDisallow: /news".encode())
    assert rules.can_fetch(URL, ROBOT_NAME) is not means_us


def test_our_own_group_replaces_everyones():
    rules = read_robots(b"User-agent: *\nDisallow: /\nUser-agent: a\nUser-agent: Newsblaster\nDisallow: /old")
    assert rules.can_fetch(URL, ROBOT_NAME)


def test_a_comment_runs_to_the_end_of_its_line():
    rules = read_robots("User-agent: *\nDisallow: /  # once:\u2028Allow: /news".encode())
    assert not rules.can_fetch(URL, ROBOT_NAME)


def test_a_rule_that_the_size_limit_cuts_is_left_out():
    start = b"\nUser-agent: *\nDisallow: /\nAllow: /news".rjust(MAX_ROBOTS_BYTES, b"#")
    assert not read_robots(start + b"/free\n").can_fetch(URL, ROBOT_NAME)


def test_many_agents_with_many_rules_take_little_memory():
    agents = "".join(f"User-agent: robot{number}\n" for number in range(1000))
    paths = "".join(f"Disallow: /news/{number}\n" for number in range(1000))
    tracemalloc.start()
    rules = read_robots(f"{agents}User-agent: *\n{paths}".encode())
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert not rules.can_fetch(URL, ROBOT_NAME)
    assert peak < 5 * 10**6


@settings(derandomize=True, database=None, deadline=None)
@given(st.binary())
def test_what_comes_before_our_group_cannot_undo_it(junk):
    rules = read_robots(junk + b"\nUser-agent: newsblaster\nDisallow: /news/1")
    assert not rules.can_fetch(URL, ROBOT_NAME)
