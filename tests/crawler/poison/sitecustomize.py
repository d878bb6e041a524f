"""With this folder on the path, a sandbox's parsers fail as C code does, on bytes that ask for it."""

import os
import signal
import sys
import threading
from contextlib import suppress
from itertools import repeat
from pathlib import Path


def poisoned(function):
    def call(content, *arguments, **options):
        if b"POISON crash" in content:
            signal.raise_signal(signal.SIGSEGV)
        if b"POISON exit" in content:
            os._exit(1)
        if b"POISON loop" in content:
            sum(repeat(0))  # This never returns to the interpreter.
        if b"POISON deadlock" in content:
            signal.setitimer(signal.ITIMER_REAL, min(0.1, signal.getitimer(signal.ITIMER_REAL)[0]))
            threading.Event().wait()
        if b"POISON once " in content:
            with suppress(FileExistsError):
                Path(content.partition(b"POISON once ")[2].decode()).touch(exist_ok=False)
                signal.raise_signal(signal.SIGKILL)
        if b"POISON import" in content:
            raise ImportError("no decoder")
        return function(content, *arguments, **options)

    return call


if "crawler.sandbox" in sys.orig_argv[-1]:
    import resource

    from crawler import listings, readers, sandbox, thumbnails

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    sandbox.CPU_SECONDS = 1
    listings.read_listing = poisoned(listings.read_listing)
    readers.extract = poisoned(readers.extract)
    thumbnails.make_thumbnails = poisoned(thumbnails.make_thumbnails)
