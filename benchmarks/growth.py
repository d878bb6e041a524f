"""Times runs of synthetic news as they, and the archive, grow.

uv run benchmarks/growth.py sizes 2000 20000     each on an empty archive
uv run benchmarks/growth.py archive 2000 100000  a run and each command, alone and on top of so many
uv run benchmarks/growth.py runs 100 30          so many articles a run, for so many runs
uv run benchmarks/growth.py files 1 1000         the commands that work on files, with so many rows
"""

import argparse
import sys
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from commands import time_commands, time_file_commands
from full_run import HEADING, OURS, measure, time_our_run
from past_runs import add_past_run
from synthetic_news import SyntheticPublishers, make_articles

from newsblaster.config import load_config

NOW, DAY = datetime.now(UTC), timedelta(days=1)
RUN_AT = """
import datetime, os, pathlib, sys
os.environ.setdefault("OMP_NUM_THREADS", "1")
from newsblaster.cli.commands.run import run_and_report
from newsblaster.config import load_config
run_and_report(load_config(pathlib.Path("config.toml")), "run", datetime.datetime.fromisoformat(sys.argv[1]))
"""


@contextmanager
def new_site():
    """Yields a site's folder, and a function that times a run there."""
    with (
        TemporaryDirectory() as served,
        TemporaryDirectory() as site,
        SyntheticPublishers(Path(served)) as publishers,
    ):
        Path(site, "config.toml").write_text(publishers.config())

        def run(name, count, now=NOW):
            publishers.publish(make_articles(count, now))
            time_our_run(name, site, [sys.executable, "-P", "-c", RUN_AT, now.isoformat()])

        yield Path(site), run


def sizes(*counts):
    print(HEADING)
    for count in counts:
        with new_site() as (_, run):
            run("On an empty archive", count)


def archive(count, archived):
    """Both archives are made first, so that the machine's speed cannot drift far between the runs."""
    print(HEADING)
    with new_site() as small, new_site() as large:
        sites = (0, *small), (archived // count, *large)
        for past, site, run in sites:
            run("A first small run", 20, NOW - (past + 1) * DAY)
            for ago in range(past, 0, -1):
                add_past_run(load_config(site / "config.toml"), count, NOW - ago * DAY)
            measure([*OURS, "build"], site)
        for past, site, run in sites:
            run(f"On top of {past * count:,} more", count)
            time_our_run("Nothing new", site)
        for past, site, _ in sites:
            time_commands(site, f"{(past + 1) * count:,} articles")


def files(*counts):
    for count in counts:
        with TemporaryDirectory() as folder:
            time_file_commands(Path(folder), count)


def runs(count, number):
    print(HEADING)
    with new_site() as (_, run):
        for past in range(number):
            run(f"Run {past + 1}", count, NOW - (number - past) * DAY)


if __name__ == "__main__":
    experiments = {experiment.__name__: experiment for experiment in (sizes, archive, runs, files)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("experiment", choices=experiments)
    parser.add_argument("numbers", nargs="+", type=int)
    options = parser.parse_args()
    experiments[options.experiment](*options.numbers)
