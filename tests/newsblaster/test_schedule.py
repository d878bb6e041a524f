import time
from datetime import UTC, datetime, timedelta
from queue import Queue

import psutil
import pytest

from newsblaster.config import load_config
from newsblaster.schedule import JobPlanner, run_schedule
from newsblaster.status import is_overdue
from newsblaster.store import notifications, runs
from newsblaster.store.archive import DATABASE, open_archive
from tests.loopback import Reply, Site
from tests.newsblaster.notify.servers import Webhook


@pytest.fixture
def planner(tmp_path):
    """A planner whose source hangs, so that a job lasts until it is ended."""
    with Site() as site:
        site.routes["/feed"] = lambda hit: site.closed.wait() and Reply(status=503)
        (tmp_path / "config.toml").write_text(
            '[schedule]\npublish_at = "02:30"\ntimezone = "Europe/Berlin"\n'
            f'[[sources]]\nname = "Gazette"\nurl = "{site.url("/feed")}"'
        )
        yield JobPlanner(load_config(tmp_path / "config.toml"))


def jobs(planner, start, hours, error=None):
    """Lets time pass, and gives each job with its local time."""
    config, taken = planner.config, []
    for now in (start + timedelta(minutes=minutes) for minutes in range(0, 60 * hours, 10)):
        if command := planner.take_job(now):
            taken.append((command, f"{now.astimezone(config.schedule.zone):%d %H:%M}"))
            with open_archive(config.data) as archive:
                runs.finish(archive, runs.start(archive, command, now), {}, error)
            config.output.mkdir(exist_ok=True)
            (config.output / "index.html").touch()
    return taken


def test_it_publishes_at_once_then_polls_hourly_until_the_deadline(planner):
    assert jobs(planner, datetime(2026, 1, 5, 23, tzinfo=UTC), 4) == [
        ("run", "06 00:00"),
        ("crawl", "06 01:00"),
        ("crawl", "06 02:00"),
        ("run", "06 02:30"),
        ("crawl", "06 03:30"),
    ]


def test_a_first_run_is_not_overdue_while_it_has_time(planner):
    start = datetime(2026, 1, 5, 12, tzinfo=UTC)
    with open_archive(planner.config.data) as archive:
        runs.start(archive, "run", start)
        overdue = [is_overdue(planner.config, archive, start + timedelta(hours=hours)) for hours in (1, 4)]
    assert overdue == [False, True]


def test_several_editions_a_day_are_each_due_and_then_overdue(planner):
    path = planner.config.path
    path.write_text(path.read_text().replace('"02:30"', '["5 pm", "05:00", 5]\npoll_minutes = 0'))
    planner = JobPlanner(load_config(path))
    taken = jobs(planner, datetime(2026, 1, 5, 12, tzinfo=UTC), 17)
    assert taken == [("run", "05 13:00"), ("run", "05 17:00"), ("run", "06 05:00")]
    with open_archive(planner.config.data) as archive:
        overdue = [
            is_overdue(planner.config, archive, datetime(2026, 1, 6, hour, tzinfo=UTC)) for hour in (18, 19)
        ]
    assert overdue == [False, True]


def test_a_missed_run_happens_at_the_next_start(planner):
    jobs(planner, datetime(2026, 1, 5, 12, tzinfo=UTC), 1)
    assert jobs(JobPlanner(planner.config), datetime(2026, 1, 5, 12, 20, tzinfo=UTC), 1) == [
        ("crawl", "05 14:00")
    ]
    assert jobs(JobPlanner(planner.config), datetime(2026, 1, 8, 9, tzinfo=UTC), 1) == [("run", "08 10:00")]


@pytest.mark.parametrize(
    ("eve", "run_times"),
    [
        (datetime(2026, 3, 28, 12, tzinfo=UTC), ["29 03:30", "30 02:30"]),
        (datetime(2026, 10, 24, 12, tzinfo=UTC), ["25 02:30", "26 02:30"]),
    ],
)
def test_there_is_one_edition_when_the_clocks_change(planner, eve, run_times):
    assert [moment for command, moment in jobs(planner, eve, 42) if command == "run"][1:] == run_times


def test_a_failed_run_is_tried_again_after_a_pause(planner):
    taken = jobs(planner, datetime(2026, 1, 5, 12, tzinfo=UTC), 1, error="No source could be reached.")
    assert taken == [("run", "05 13:00"), ("run", "05 13:20"), ("run", "05 13:40")]


def test_a_run_under_a_wrong_clock_does_not_put_off_the_next(planner):
    jobs(planner, datetime(2036, 1, 5, 12, tzinfo=UTC), 2)
    assert jobs(planner, datetime(2026, 1, 5, 12, tzinfo=UTC), 2) == [
        ("run", "05 13:00"),
        ("crawl", "05 14:00"),
    ]


def notify_to(webhook, config):
    config.path.write_text(f'{config.path.read_text()}\n[notify]\nurls = "json://{webhook.host}"')
    return load_config(config.path)


def new_child(others):
    """Waits for a new child to be running `newsblaster`. Until then, its parent is still starting it."""
    while True:
        for child in set(psutil.Process().children()) - others:
            if "newsblaster" in child.cmdline():
                return child
        time.sleep(0.01)


def test_a_damaged_archive_is_reported_once_and_a_killed_job_too(planner, monkeypatch):
    monkeypatch.setattr("newsblaster.schedule.TICK_SECONDS", 0.02)
    config, log, others = planner.config, Queue(), set(psutil.Process().children())
    config.data.mkdir()
    (config.data / DATABASE).write_text("not a database " * 100)
    with Webhook() as webhook, run_schedule(notify_to(webhook, config), log.put):
        assert "An edition is published at 02:30" in log.get(timeout=20)
        assert "No job can start. The archive" in log.get(timeout=20)
        time.sleep(0.1)
        (config.data / DATABASE).unlink()
        assert "Starting `run`" in log.get(timeout=20)
        (config.data / notifications.FILE).unlink()  # or the second failure in a row would alert nobody
        new_child(others).kill()
        assert "killed by signal 9" in log.get(timeout=20)
    damaged, killed = (alert["message"] for alert in webhook.take())
    assert ("The archive" in damaged, "It was killed" in killed) == (True, True)


def test_a_hung_job_is_ended_and_another_takes_its_place(planner, monkeypatch):
    for name, value in {"TICK_SECONDS": 0.02, "STOP_GRACE_SECONDS": 0.1, "RETRY_DELAY": timedelta(0)}.items():
        monkeypatch.setattr(f"newsblaster.schedule.{name}", value)
    log, others = Queue(), set(psutil.Process().children())
    with Webhook() as webhook, run_schedule(notify_to(webhook, planner.config), log.put):
        assert "An edition is published" in log.get(timeout=20)
        assert "Starting `run`" in log.get(timeout=20)
        hung = new_child(others)
        hung.suspend()
        monkeypatch.setattr("newsblaster.schedule.MAX_JOB_HOURS", 0)
        assert "The job was stopped" in log.get(timeout=20)
        assert not hung.is_running()
        assert "Starting `run`" in log.get(timeout=20)
    assert [alert["message"] for alert in webhook.take()] == [
        "• The last run failed. It was stopped after 0 hours."
    ]


def test_a_run_dated_in_the_future_does_not_reassure_monitors(planner):
    now = datetime(2024, 3, 1, 12, tzinfo=UTC)
    jobs(planner, now + timedelta(days=365), 1)
    with open_archive(planner.config.data) as archive:
        assert is_overdue(planner.config, archive, now)
        assert not is_overdue(planner.config, archive, now + timedelta(days=365, hours=1))
