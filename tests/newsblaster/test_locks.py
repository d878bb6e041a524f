import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from newsblaster.config import load_config
from newsblaster.errors import BusyError, NewsblasterError
from newsblaster.stages import locks
from tests.newsblaster.site.newsroom import CONFIG


def test_a_run_waits_for_a_crawl_but_not_for_ever_and_nothing_else_waits(tmp_path, monkeypatch):
    (tmp_path / "config.toml").write_text(CONFIG)
    config, waiting = load_config(tmp_path / "config.toml"), threading.Event()
    monkeypatch.setattr(locks.logger, "warning", lambda message: waiting.set())

    def take_lock(command):
        with locks.run_lock(config, command):
            return command

    with ThreadPoolExecutor() as pool:
        with locks.run_lock(config, "crawl"):
            run = pool.submit(take_lock, "run")
            assert waiting.wait(20)
            for command in "run", "crawl", "build":
                assert isinstance(pool.submit(take_lock, command).exception(20), BusyError)
            assert not run.done()
        assert run.result(20) == "run"

        monkeypatch.setattr(locks, "MAX_WAIT_HOURS", 0)
        with locks.run_lock(config, "crawl"), pytest.raises(NewsblasterError, match="for over 0 hours"):
            pool.submit(take_lock, "run").result(20)
