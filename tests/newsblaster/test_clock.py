import sys
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from queue import Queue

import pytest
from scrapy.http import Response

from crawler.permissions import read_permissions
from crawler.records import HostBlocked, HostClosed, SourceListed
from crawler.web.responses import retry_after
from crawler.web.server_time import read_server_time
from newsblaster.config import load_config
from newsblaster.notify.alerts import find_problems
from newsblaster.schedule import JobPlanner, run_schedule
from newsblaster.stages.clock import check_clock, correct_stored_times, note_listing_time
from newsblaster.stages.clock_evidence import ClockEvidence
from newsblaster.stages.context import RunContext, RunStats
from newsblaster.stages.crawl import crawl_sources
from newsblaster.stages.runner import run_command
from newsblaster.status import get_status
from newsblaster.store import editions, frontier, label_decisions, labels, revisits, runs, wrong_times
from newsblaster.store.archive import open_archive
from pipeline.progress import silent
from tests.newsblaster.site.reader import contents, faults

NOW, DAY = datetime.now(UTC), timedelta(days=1)
YEAR, EPOCH = 365 * DAY, datetime(1970, 1, 1, 0, 5, tzinfo=UTC)


@contextmanager
def system_clock(time, packages=("newsblaster", "apscheduler")):
    """Sets the clock of this process. The servers keep the true time."""
    offset = time - datetime.now(UTC)

    class Shifted(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime.now(tz) + offset

    with pytest.MonkeyPatch.context() as patch:
        for name, module in list(sys.modules.items()):
            if name.startswith(packages) and vars(module).get("datetime") is datetime:
                patch.setattr(module, "datetime", Shifted)
        yield


@pytest.mark.parametrize(
    ("clock", "last_run", "servers", "articles", "now", "is_doubted"),
    [
        pytest.param(NOW, None, [], [], NOW, False, id="first run"),
        pytest.param(NOW + YEAR, NOW, [NOW], [], NOW, True, id="ahead"),
        pytest.param(NOW + YEAR, None, [NOW, NOW], [], NOW, True, id="ahead from the start"),
        pytest.param(NOW + YEAR, NOW + YEAR, [NOW], [], NOW + YEAR, True, id="one source against both"),
        pytest.param(NOW + YEAR, NOW - DAY, [], [], NOW - DAY, True, id="ahead, with no crawl"),
        pytest.param(NOW + YEAR, NOW - DAY, [], [NOW], NOW, True, id="ahead, with no Date header"),
        pytest.param(NOW - 30 * DAY, NOW, [NOW], [], NOW, True, id="behind"),
        pytest.param(EPOCH, None, [NOW], [], NOW, True, id="1970 from the start"),
        pytest.param(EPOCH, NOW, [], [], NOW, True, id="1970, with no crawl"),
        pytest.param(NOW, NOW - YEAR, [NOW], [], NOW, False, id="off for a year"),
        pytest.param(NOW, NOW - YEAR, [], [NOW], NOW, False, id="off for a year, with no Date header"),
        pytest.param(NOW, NOW + YEAR, [NOW], [], NOW, False, id="right again"),
        pytest.param(NOW, NOW - DAY, [NOW], [NOW - 7 * YEAR], NOW, False, id="only old articles"),
        pytest.param(NOW, None, [NOW + YEAR], [NOW + YEAR], NOW, False, id="a source in the future"),
        pytest.param(NOW, NOW - DAY, [NOW - 30 * DAY, NOW], [], NOW, False, id="a source in the past"),
        pytest.param(NOW, NOW - DAY, [EPOCH], [], NOW, False, id="a source in 1970"),
        pytest.param(NOW, NOW - DAY, [NOW - 30 * DAY] * 3, [], NOW, True, id="all sources in the past"),
        pytest.param(NOW, NOW - 9 * DAY, [NOW - 30 * DAY] * 3, [], NOW - 9 * DAY, True, id="and a gap"),
        pytest.param(EPOCH, NOW, [NOW - 30 * DAY] * 3, [], NOW, True, id="and 1970"),
        pytest.param(NOW - 9 * DAY, NOW, [NOW - 5 * DAY], [], NOW, True, id="two times in the past"),
    ],
)
def test_the_time_follows_the_evidence(clock, last_run, servers, articles, now, is_doubted):
    evidence = ClockEvidence(clock, last_run)
    for host, time in enumerate(servers):
        evidence.add_server_time(str(host), time, clock)
    for time in articles:
        evidence.add_article_time(time)
    verdict = evidence.judge()
    assert (verdict.now, bool(verdict.doubt)) == (now, is_doubted)
    assert not (verdict.is_confirmed and is_doubted)


def run(config, command, now=None):
    run_command(config, command, stats := RunStats(), now=now)
    return stats


def test_a_wrong_clock_dates_and_prunes_nothing_and_an_earlier_one_is_undone(empty, publisher):
    path = empty.folder / "config.toml"
    config = load_config(path)
    today, yesterday, next_year = (config.edition_date(NOW + shift) for shift in (0 * DAY, -DAY, YEAR))
    publisher.report("ferry")
    run(config, "run", NOW - DAY)
    publisher.report("cup")
    run(config, "run", NOW + YEAR)  # a given time is not checked, as none was in release 0.1.0
    assert any(next_year in file for file in contents(config.output))

    path.write_text(f"{path.read_text()}\n[archive]\nkeep_days = 30")
    config = load_config(path)
    with open_archive(config.data) as archive:
        assert not run(config, "run").clock_doubt  # the feed is unchanged, so a 304 confirms the clock
        assert editions.get_dates(archive) == [yesterday, today]
        assert len(editions.get_story_ids(archive, today)) == 2
        assert not [
            file for file, content in contents(config.output).items() if next_year.encode() in content
        ]
        assert not faults(config.output)

        for time, command, slug in (
            (NOW + YEAR, "build", None),
            (NOW + YEAR, "run", "rates"),
            (EPOCH, "run", "comet"),
        ):
            if slug:
                publisher.report(slug)
            with system_clock(time):
                stats = run(config, command)
            assert f"The system clock says {time:%Y-%m-%d}" in stats.clock_doubt
            assert stats.clock_doubt in get_status(config, archive, time).problems
            assert find_problems(config, archive, NOW)["clock"] == stats.clock_doubt
            assert (stats.pruned, editions.get_dates(archive)) == (0, [yesterday, today])
        assert len(editions.get_story_ids(archive, today)) == 4
        assert JobPlanner(config).take_job(EPOCH + timedelta(minutes=30)) is None


def test_hosts_that_share_a_past_date_change_nothing_in_the_archive(config, archive):
    def dump():
        return [list(map(tuple, archive.db.execute(f"SELECT * FROM {t}"))) for t in ("articles", "editions")]

    before, context = dump(), RunContext(config, archive, datetime.now(UTC), silent, RunStats())
    check_clock(context)
    for host in "abc":
        note_listing_time(context, SourceListed(f"http://{host}.test", (), (), server_time=NOW - 30 * DAY))
    correct_stored_times(context)
    assert dump() == before
    assert f"{NOW - 30 * DAY:%Y-%m-%d}" in context.stats.clock_doubt


def test_a_clock_that_is_behind_loses_no_publication_date(empty, publisher, monkeypatch):
    """The crawler's processes keep this machine's time, so it is the publisher that is set forward."""
    present = (NOW + 30 * DAY).replace(microsecond=0)
    time, later = present - DAY / 24, present + 2 * DAY
    monkeypatch.setattr(publisher.RequestHandlerClass, "date_time_string", lambda _: format_datetime(present))
    for slug in "ferry", "cup", "rates":
        publisher.report(slug)
    for slug, date in ("/ferry", time), ("/rates", later):
        tag = f'<head><meta name="date" content="{date.isoformat()}"></head><body><article>'
        publisher.routes[slug].body = publisher.routes[slug].body.replace("<article>", tag)
    feed, title = publisher.routes["/feed"], "penalties</title>"
    feed.body = feed.body.replace(title, f"{title}<pubDate>{format_datetime(time)}</pubDate>")
    config = load_config(empty.folder / "config.toml")
    with open_archive(config.data) as archive:
        # A run goes by a time that is up to a day off, such as a clock in the wrong zone.
        crawl_sources(RunContext(config, archive, present - DAY / 2, silent, RunStats()))
        dates = archive.column("SELECT published FROM articles ORDER BY url")
    assert dates == [time.isoformat(), time.isoformat(), None]


def test_pauses_and_retries_from_a_wrong_clock_end_and_decisions_keep_their_order(config, archive):
    future, story = NOW + YEAR, "1"
    runs.start(archive, "run", future)
    frontier.pause_host(archive, HostClosed("wrong.example", future))
    frontier.pause_host(archive, paused := HostClosed("right.example", NOW.replace(microsecond=0) + DAY))
    revisits.block_host(archive, HostBlocked("wrong.example", "blocked"), future)
    revisits.postpone(archive, 1, future)
    for time, label in (future, "sports"), (EPOCH, "world"):
        with system_clock(time):
            label_decisions.decide(archive, labels.suggest(archive, story, "section", label), "accepted")
    assert labels.get_accepted(archive, config.tasks)["section"][story] == "world"

    wrong_times.correct(archive, now := datetime.now(UTC), config.edition_date(now + DAY))
    assert frontier.get_paused_hosts(archive, NOW) == (paused,)
    assert [link.article for link in revisits.get_due(archive, [s.url for s in config.sources], now)] == [1]
    assert archive.value("SELECT until FROM blocked_hosts") < (now + DAY).isoformat()
    decided = labels.get_accepted_of(archive, story)
    assert [label.label for label in decided] == ["sports", "world"]
    assert decided[-1].decided < (now + DAY).isoformat()


def test_articles_that_were_fetched_in_1970_are_not_taken_for_old(config, archive):
    runs.start(archive, "run", EPOCH)
    for article, fetched in (1, EPOCH), (2, NOW - 20 * YEAR):  # the second is an imported capture
        query = "UPDATE articles SET fetched = ?, published = NULL WHERE id = ?"
        archive.db.execute(query, (fetched.isoformat(timespec="seconds"), article))
    wrong_times.correct(archive, NOW, config.edition_date(NOW + DAY))
    dates = archive.column("SELECT date(dated) FROM articles WHERE id <= 2 ORDER BY id")
    assert dates == [f"{NOW:%Y-%m-%d}", f"{NOW - 20 * YEAR:%Y-%m-%d}"]


def test_a_server_s_dates_are_read_by_its_own_clock():
    def response(**headers):
        return Response("http://news.example", status=503, headers=headers)

    then = datetime(2020, 3, 1, tzinfo=UTC)
    date, later = format_datetime(then), format_datetime(then + timedelta(seconds=90))
    assert read_server_time(response(Date=date, Age="86400")) == then + DAY
    assert read_server_time(response(Date=format_datetime(NOW), Age="864000")) < NOW + DAY
    assert retry_after(response(Date=date, **{"Retry-After": later})) == 90
    read_permissions(["unavailable_after: 2020-03-02"], then).raise_if_noindex()
    for nonsense in "", "0", "Fri, 31 Dec 9999 23:59:59 -2300", "Mon, 99 Jan 2020 00:00:00 GMT":
        assert read_server_time(response(Date=nonsense, Age="9" * 99)) is None


@pytest.mark.parametrize("jump", [-YEAR, 57 * YEAR])
def test_the_schedule_goes_on_ticking_after_a_jump(empty, publisher, monkeypatch, jump):
    ticks = Queue()
    monkeypatch.setattr("newsblaster.schedule.TICK_SECONDS", 0.05)
    monkeypatch.setattr(JobPlanner, "take_job", lambda _, now: ticks.put(now))
    with run_schedule(load_config(empty.folder / "config.toml"), lambda _: None):
        ticks.get(timeout=5)
        with system_clock(NOW + jump):
            seen = [ticks.get(timeout=5) for _ in range(5)]
    assert abs(seen[-1] - (NOW + jump)) < DAY
