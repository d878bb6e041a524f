"""Times a whole run beside the usual stack, one after the other on the same cores.

    uv run benchmarks/full_run.py [CONFIG] [--python PYTHON] [--alone]

CONFIG names news sites on loopback that you have started; without it, the demo's publishers are used.
The usual stack runs in an environment of its own: PYTHON's, or one that uv makes for `usual_stack.py`.
It runs twice: as it comes, and in int8 on whichever of ONNX Runtime and OpenVINO encodes photos faster here.
Both sides fetch and prepare their models before the clock starts, and encode the same number of photos.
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
PHOTOS_COMPARED = 96
TUNED_BACKENDS = "onnxruntime", "openvino"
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


def last_run(folder):
    return json.loads(measure([*OURS, "status", "--json"], folder)[2])["last_run"]["account"]


def time_our_run(name, folder, command=(*OURS, "run")):
    seconds, gigabytes, _ = measure(command, folder)
    row(name, last_run(folder), seconds, gigabytes)
    return seconds


def time_photos(usual, site, folder):
    """Prepares the usual stack's models. Returns each backend's seconds for a photo, and its vectors."""
    sample = folder / "sample"
    sample.mkdir()
    for thumbnail in sorted(site.glob("data/photos/*/*-small.webp"))[:PHOTOS_COMPARED]:
        shutil.copy(thumbnail, sample)
    measure([*usual, "prepare", folder, sample], folder)
    paths, encoders = sorted(sample.iterdir()), Encoders()
    encoders.photos([next(site.glob("data/photos/*/*-large.webp"))])
    start = time.monotonic()
    vectors = encoders.photos(paths)
    timings = {"Newsblaster": ((time.monotonic() - start) / len(paths), vectors)}
    for backend in "torch", *TUNED_BACKENDS:
        saved = folder / f"{backend}.npy"
        printed = measure([*usual, "photos", folder, backend, sample, saved], folder)[2]
        timings[backend] = json.loads(printed)["seconds"] / len(paths), np.load(saved)
    return timings


def compare(usual, site, folder, our_seconds, photo_count):
    timings, ratios = time_photos(usual, site, folder), {}
    for backend in "torch", min(TUNED_BACKENDS, key=lambda name: timings[name][0]):
        (folder / backend).mkdir()
        arguments = folder, backend, site / "config.toml", folder / backend, str(photo_count)
        seconds, gigabytes, printed = measure([*usual, "run", *arguments], folder)
        row(f"The usual stack on {backend}", json.loads(printed), seconds, gigabytes)
        ratios[backend] = seconds / our_seconds
    print()
    for backend, ratio in ratios.items():
        print(f"A run is {ratio:.1f} times as fast as the usual stack on {backend}.")
    print("\n| encoding a photo | ms | mean cosine to fp32 |\n" + "| --- " * 3 + "|")
    for name, (seconds, vectors) in timings.items():
        print(f"| {name} | {1000 * seconds:.0f} | {(vectors * timings['torch'][1]).sum(axis=1).mean():.3f} |")


def require_loopback(config):
    for source in config.sources:
        with suppress(ValueError):
            if ip_address(urlsplit(source.url).hostname).is_loopback:
                continue
        sys.exit(f"{source.shown_url} is not a loopback address. A benchmark must not load real sites.")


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
        site = scratch / "site"
        site.mkdir()
        config = (
            load_config(options.config)
            if options.config
            else stack.enter_context(demo_site(scratch / "demo")).config
        )
        require_loopback(config)
        shutil.copy(config.path, site / "config.toml")
        measure([*OURS, "demo", "--no-serve"], scratch)

        print(HEADING)
        ours = time_our_run("Newsblaster", site)
        photo_count = last_run(site)["photos"]
        time_our_run("Newsblaster, nothing new", site)
        if not options.alone:
            compare(usual, site, scratch, ours, photo_count)


if __name__ == "__main__":
    main()
