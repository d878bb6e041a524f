"""Runs the real listener in this process, without the schedule."""

from contextlib import contextmanager
from threading import Thread

from waitress.wasyncore import close_all

from newsblaster.server import listening


@contextmanager
def serving_in_thread(config, host="127.0.0.1"):
    with listening(config, host, 0, print) as server:
        (thread := Thread(target=server.http.run, daemon=True)).start()
        try:
            yield server
        finally:
            server.http.task_dispatcher.shutdown()
            # Waitress's loop ends when it has no socket left, and only its own thread may close them.
            server.http.trigger.pull_trigger(lambda: close_all(server.http._map))
            thread.join()
