"""What the public modules share: argument types, files, and work on executors."""

import os
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from itertools import islice
from typing import Any, TypeVar

from oihan import _native
from oihan.errors import InvalidFileError

Path = str | os.PathLike[str]
Progress = Callable[[int, int], object]
"""Called with the number done and the total."""

T = TypeVar("T")

# Enough to keep a large cluster busy, and few enough to cancel quickly.
_TASKS_IN_FLIGHT = 256


def parse_file(path: Path, parse: Callable[[str], T]) -> T:
    text = _native.read_text(path)
    try:
        return parse(text)
    except InvalidFileError as error:
        raise InvalidFileError(f"{os.fspath(path)}: {error}") from None


def adapted(
    callback: Callable[[T], object] | None, convert: Callable[[Any], T]
) -> Callable[[Any], object] | None:
    """A progress callback that takes the native module's values."""
    return None if callback is None else lambda raw: callback(convert(raw))


def counted(progress: Progress | None) -> Callable[[tuple[int, int]], object] | None:
    return None if progress is None else lambda counts: progress(*counts)


def run_tasks(
    executor: Executor,
    function: Callable[..., T],
    tasks: Iterable[tuple[Any, ...]],
    stop: _native.Stop | None,
    *,
    in_order: bool = True,
) -> Iterator[T]:
    """The tasks' results. When stopped or closed, it cancels the tasks that have not begun."""
    waiting = iter(tasks)
    running: deque[Future[T]] = deque()
    try:
        while stop is None or not stop.is_stopped:
            running.extend(
                executor.submit(function, *task)
                for task in islice(waiting, _TASKS_IN_FLIGHT - len(running))
            )
            if not running:
                return
            finished = next(
                (
                    task
                    for task in islice(running, 1 if in_order else None)
                    if task.done()
                ),
                None,
            )
            if finished is None:
                time.sleep(0.002)
            else:
                running.remove(finished)
                yield finished.result()
    finally:
        for task in running:
            task.cancel()
