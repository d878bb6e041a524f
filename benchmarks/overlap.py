"""Times the work that a run leaves for after its polite crawl, beside doing all of it afterwards.

    uv run benchmarks/overlap.py CONFIG

CONFIG names news sites on loopback that you have started, and has a `delay`. Each side crawls them once.
Early editions are turned off, so that the figure is that of any night.
"""

import argparse
import os
import shutil
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from full_run import require_loopback

from newsblaster.cli import tune_threads
from newsblaster.config import load_config
from newsblaster.stages import background_crawl, runner, work_ahead
from newsblaster.stages.context import RunStats
from newsblaster.stages.crawl import crawl_sources


def cpu_seconds():
    return sum(os.times()[:4])


def time_run(name, config_file, crawl_stage):
    """Returns the seconds from the end of the crawl to the end of the run."""
    crawl_ends, stats = [], RunStats()

    def timed_crawl(*arguments):
        crawl_sources(*arguments)
        crawl_ends.extend([time.monotonic(), cpu_seconds()])

    with (
        TemporaryDirectory() as folder,
        patch.object(background_crawl, "crawl_sources", timed_crawl),
        patch.object(work_ahead, "wants_early_editions", return_value=False),
        patch.dict(runner.STAGES, crawl=crawl_stage),
    ):
        config, start = load_config(Path(shutil.copy(config_file, folder))), time.monotonic()
        runner.run_command(config, "run", stats)
        crawl, after = crawl_ends[0] - start, time.monotonic() - crawl_ends[0]
        cpu = cpu_seconds() - crawl_ends[1]
    stages = ", ".join(f"{stage} {took:.1f}" for stage, took in stats.seconds.items() if took >= 0.05)
    print(f"| {name} | {stats.articles:,} | {crawl:.1f} | {after:.1f} | {cpu:.1f} | {stages} |", flush=True)
    return after


def crawl_only(context):
    with background_crawl.BackgroundCrawl(context):
        pass


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("config", type=Path)
    config_file = parser.parse_args().config
    require_loopback(load_config(config_file))
    tune_threads()
    print("| | articles | seconds of crawl | seconds after it | CPU seconds after it | seconds by stage |")
    print("| --- " * 6 + "|")
    overlapped = time_run("Working ahead", config_file, runner.STAGES["crawl"])
    afterwards = time_run("All afterwards", config_file, crawl_only)
    print(f"\nAfter the last request: {overlapped / afterwards:.2f} of the time.")


if __name__ == "__main__":
    main()
