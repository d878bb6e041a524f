"""Limits how often all readers together may do a thing."""

import threading
import time


class TokenBucket:
    """Allows `burst` actions at once, and `per_second` on average."""

    def __init__(self, burst: int, per_second: float) -> None:
        self._burst, self._per_second = burst, per_second
        self._lock = threading.Lock()
        self._tokens, self._counted = float(burst), time.monotonic()

    def try_acquire(self) -> bool:
        with self._lock:
            now = time.monotonic()
            self._tokens = min(self._burst, self._tokens + (now - self._counted) * self._per_second)
            self._counted = now
            if allowed := self._tokens >= 1:
                self._tokens -= 1
            return allowed

    def release(self) -> None:
        """Gives back the token of an action that turned out not to count."""
        with self._lock:
            self._tokens += 1
