"""A real Dask scheduler and its workers, each a process, on loopback alone."""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress

import psutil
from distributed import Client

# Even without a dashboard each serves HTTP, by default on every interface.
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class DaskProcesses:
    def __init__(self, folder):
        self._folder, self.workers = folder, []
        file = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", file)
        while not (file.exists() and file.read_text().endswith("}")):
            assert self.scheduler.poll() is None
            time.sleep(0.05)
        self.address = json.loads(file.read_text())["address"]

    def ensure_workers(self, count, **environment):
        """Starts workers until there are so many."""
        self.workers = [worker for worker in self.workers if worker.poll() is None]
        while len(self.workers) < count:
            options = ["--no-nanny", "--nthreads", "1", "--local-directory", self._folder]
            self.workers.append(self._start("worker", self.address, *options, **environment))
        with Client(self.address, set_as_default=False) as client:
            client.wait_for_workers(count, timeout=120)

    def connected_to(self, site):
        """Returns the workers whose processes have a connection to the site."""
        return [worker for worker in list(self.workers) if site.server_port in _ports_dialled_by(worker)]

    def kill(self, worker):
        self.workers.remove(worker)
        worker.kill()
        worker.wait()

    def close(self):
        for worker in list(self.workers):
            self.kill(worker)
        self.scheduler.kill()
        self.scheduler.wait()

    def _start(self, role, *options, **environment):
        command = [sys.executable, "-P", "-m", f"distributed.cli.dask_{role}", *options, *LOOPBACK]
        environment = os.environ | {"OMP_NUM_THREADS": "1"} | environment
        with (self._folder / "log").open("a") as log:
            return subprocess.Popen(command, cwd=self._folder, env=environment, stderr=log)


def _ports_dialled_by(worker):
    with suppress(psutil.Error):
        children = psutil.Process(worker.pid).children()
        return {link.raddr.port for child in children for link in child.net_connections() if link.raddr}
    return set()
