"""Times a whole run beside the usual stack, one after the other on the same cores.

    uv run benchmarks/full_run.py [CONFIG] [--python PYTHON] [--alone]

CONFIG names news sites on loopback that you have started; without it, the demo's publishers are used.
The usual stack runs in an environment of its own: PYTHON's, or one that uv makes for `usual_stack.py`.
Both sides fetch and prepare their models before the clock starts.
"""

import argparse
import json
import shutil
import sys
import time
from contextlib import ExitStack, suppress
from ipaddress import ip_address
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from urllib.parse import urlsplit

import numpy as np
import psutil

from newsblaster.config import load_config
from newsblaster.demo.site import demo_site
from pipeline.encoders import Encoders

OURS = [sys.executable, "-P", "-m", "newsblaster"]
PHOTOS_COMPARED = 160
HEADING = "| | articles | photos | files written | seconds | GB | seconds by stage |\n" + "| --- " * 7 + "|"


def measure(command, folder):
    """Returns a command's seconds, its processes' peak memory in GB, and what it printed."""
    with TemporaryFile("w+") as printed, TemporaryFile("w+") as messages:
        start, peak = time.monotonic(), 0
        process = psutil.Popen(command, cwd=folder, stdout=printed, stderr=messages)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(part.memory_info().rss for part in (process, *process.children(True))))
            with suppress(psutil.TimeoutExpired):
                process.wait(0.2)
        seconds = time.monotonic() - start
        printed.seek(0)
        messages.seek(0)
        if process.returncode:
            sys.exit(messages.read())
        return seconds, peak / 10**9, printed.read()


def row(name, stats, seconds, gigabytes):
    counts = " | ".join(f"{stats[counted]:,}" for counted in ("articles", "photos", "pages"))
    parts = ", ".join(f"{stage} {took:.1f}" for stage, took in stats["seconds"].items() if took >= 0.05)
    print(f"| {name} | {counts} | {seconds:.1f} | {gigabytes:.2f} | {parts} |", flush=True)


def time_our_run(name, folder, command=(*OURS, "run")):
    seconds, gigabytes, _ = measure(command, folder)
    stats = json.loads(measure([*OURS, "status", "--json"], folder)[2])["last_run"]["account"]
    row(name, stats, seconds, gigabytes)
    return seconds


def compare_photos(usual, site, folder):
    sample = folder / "sample"
    sample.mkdir()
    for thumbnail in sorted(site.glob("data/photos/*/*-small.webp"))[:PHOTOS_COMPARED]:
        shutil.copy(thumbnail, sample)
    theirs = json.loads(measure([*usual, "photos", sample, folder / "fp32.npy"], folder)[2])["seconds"]
    paths, encoders = sorted(sample.iterdir()), Encoders()
    encoders.photos([next(site.glob("data/photos/*/*-large.webp"))])
    start = time.monotonic()
    vectors = encoders.photos(paths)
    ours = time.monotonic() - start
    cosine = (vectors * np.load(folder / "fp32.npy")).sum(axis=1).mean()
    each = f"{1000 * ours / len(paths):.0f} ms against {1000 * theirs / len(paths):.0f} ms a photo"
    return f"Photo encoding: {theirs / ours:.1f} times as fast ({each}), at a mean cosine of {cosine:.3f}."


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("config", nargs="?", type=Path)
    parser.add_argument("--python", type=Path)
    parser.add_argument("--alone", action="store_true", help="leave the usual stack out")
    options = parser.parse_args()
    script = Path(__file__).absolute().with_name("usual_stack.py")
    usual = [options.python.absolute(), script] if options.python else ["uv", "run", "--script", script]

    with ExitStack() as stack:
        scratch = Path(stack.enter_context(TemporaryDirectory()))
        site, theirs = scratch / "site", scratch / "usual"
        site.mkdir()
        theirs.mkdir()
        config = (
            load_config(options.config)
            if options.config
            else stack.enter_context(demo_site(scratch / "demo")).config
        )
        for source in config.sources:
            with suppress(ValueError):
                if ip_address(urlsplit(source.url).hostname).is_loopback:
                    continue
            sys.exit(f"{source.shown_url} is not a loopback address. A benchmark must not load real sites.")
        shutil.copy(config.path, site / "config.toml")
        measure([*OURS, "demo", "--no-serve"], scratch)

        print(HEADING)
        ours = time_our_run("Newsblaster", site)
        time_our_run("Newsblaster, nothing new", site)
        if not options.alone:
            photos = compare_photos(usual, site, scratch)
            seconds, gigabytes, printed = measure([*usual, "run", site / "config.toml", theirs], scratch)
            row("The usual stack", json.loads(printed), seconds, gigabytes)
            print(f"\nA run: {seconds / ours:.1f} times as fast.\n{photos}")


if __name__ == "__main__":
    main()
