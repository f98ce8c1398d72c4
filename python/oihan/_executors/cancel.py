"""Ending tasks that have begun, which an executor cannot do.

The signal is an empty file, because threads, process pools and local clusters all see
it. Workers on other machines do not, and finish the task in hand.
"""

import os
import tempfile
import threading
import uuid
import weakref
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from oihan._native import Stop

_SECONDS_BETWEEN_LOOKS = 0.05


class Signal:
    """The caller's side. The file lasts as long as this object."""

    # Tasks may look some time after their call has returned, so recent files are kept.
    _recent: deque["Signal"] = deque(maxlen=16)

    def __init__(self) -> None:
        self.path = Path(tempfile.gettempdir(), f"oihan-stop-{uuid.uuid4().hex}")

    def send(self) -> None:
        # If the disk is full, the tasks only run to their end.
        with suppress(OSError):
            self.path.touch(exist_ok=False)
            weakref.finalize(self, self.path.unlink, missing_ok=True)
            self._recent.append(self)


@contextmanager
def watching(path: str) -> Iterator[Stop]:
    """The task's side: a `Stop` that is set when the file appears."""
    stop = Stop()
    finished = threading.Event()

    def watch() -> None:
        while not os.path.exists(path):
            if finished.wait(_SECONDS_BETWEEN_LOOKS):
                return
        stop.stop()

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield stop
    finally:
        finished.set()
