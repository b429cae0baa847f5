"""The time that one fetch may take."""

import threading
import time


class OutOfTime(Exception):
    """The fetch has had its time. This is no failure: the next one carries on from the watermarks."""


class Budget:
    def __init__(self, seconds: float) -> None:
        self._deadline = time.monotonic() + seconds
        self._ended = threading.Event()

    @property
    def left(self) -> float:
        return 0 if self._ended.is_set() else max(self._deadline - time.monotonic(), 0)

    def wait(self, seconds: float = 0) -> None:
        """Raises OutOfTime at once if no time would be left afterwards."""
        if max(seconds, 0) >= self.left or self._ended.wait(seconds):
            raise OutOfTime

    def end(self) -> None:
        """Wakes every thread that is waiting."""
        self._ended.set()
