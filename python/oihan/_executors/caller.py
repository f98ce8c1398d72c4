"""Submitting tasks and collecting their results."""

import heapq
import os
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Executor, Future
from dataclasses import dataclass, field
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from oihan._arguments import wrong_type
from oihan._executors.cancel import Signal
from oihan._executors.task import Cached, CacheKey, Done, Task, perform
from oihan._native import Controls

Result = TypeVar("Result")

# Cancelling takes time for each task, so only enough are sent to keep the workers busy.
# An executor does not say how many it has: they are counted as they answer.
_TASKS_FOR_EACH_WORKER = 4
_FEWEST_TASKS = max(8, 2 * (os.cpu_count() or 1))

# How long a stop can go unnoticed.
_SECONDS_IN_A_WAIT = 0.02


def run_tasks(
    executor: Executor,
    work: Callable[..., Result],
    shared: object,
    items: Iterable[object],
    controls: Controls,
    *,
    in_order: bool = True,
) -> Generator[Result, None, None]:
    """Yields `work(shared, item, stop=...)` for each item, until `controls` is stopped.

    Wrap `shared` in `Cached` if it is large. Close the generator, with
    `contextlib.closing`, to end the unfinished tasks.
    """
    if isinstance(executor, type) or not hasattr(executor, "submit"):
        raise wrong_type("executor", "a concurrent.futures.Executor", executor)

    tasks = _Tasks(executor, work, shared, items)
    try:
        while not controls.is_stopped():
            tasks.submit_more()
            if tasks.has_result(in_order):
                yield tasks.take_result()
            elif tasks.running:
                tasks.wait()
            else:
                return
    finally:
        tasks.cancel()


@dataclass(order=True)
class _Numbered:
    """An item or a result, with its place in the sequence."""

    number: int
    value: Any = field(compare=False)


class _Tasks:
    """The tasks of one call.

    An executor does not say which worker will take a task. So a task carries only the
    key of a `Cached` value. When a worker answers that the value is missing, one task
    is sent with it, and the others wait until that one has been done.
    """

    def __init__(
        self,
        executor: Executor,
        work: Callable[..., Any],
        shared: object,
        items: Iterable[Any],
    ) -> None:
        self.executor = executor
        self.work = work
        self.shared = shared
        self.signal = Signal()

        self.fresh = (_Numbered(number, item) for number, item in enumerate(items))
        self.returned: list[_Numbered] = []
        self.running: dict[Future[Any], _Numbered] = {}
        self.finished: SimpleQueue[Future[Any]] = SimpleQueue()
        self.results: list[_Numbered] = []
        self.taken = 0
        self.workers: set[str] = set()

        # The running tasks that carry the value, and the process that asked for each.
        self.deliveries: dict[Future[Any], str] = {}

    def submit_more(self) -> None:
        if self.deliveries:
            return

        shared = self.shared
        if isinstance(shared, Cached):
            shared = CacheKey(shared.key)

        while self.returned:
            self._submit(heapq.heappop(self.returned), shared)

        enough = max(_FEWEST_TASKS, _TASKS_FOR_EACH_WORKER * len(self.workers))
        while len(self.running) + len(self.results) < enough:
            item = next(self.fresh, None)
            if item is None:
                return
            self._submit(item, shared)

    def _submit(self, item: _Numbered, shared: object) -> Future[Any]:
        task = Task(self.work, shared, item.value, str(self.signal.path))
        future = self.executor.submit(perform, task)
        self.running[future] = item
        future.add_done_callback(self.finished.put)
        return future

    def wait(self) -> None:
        """Waits briefly for one task to finish."""
        try:
            future = self.finished.get(timeout=_SECONDS_IN_A_WAIT)
        except Empty:
            return

        item = self.running.pop(future)
        self.deliveries.pop(future, None)
        answer = future.result()

        if isinstance(answer, Done):
            self.workers.add(answer.thread)
            heapq.heappush(self.results, _Numbered(item.number, answer.result))
        elif answer.process in self.deliveries.values():
            heapq.heappush(self.returned, item)
        else:
            self.deliveries[self._submit(item, self.shared)] = answer.process

    def has_result(self, in_order: bool) -> bool:
        if not self.results:
            return False
        return not in_order or self.results[0].number == self.taken

    def take_result(self) -> Any:
        self.taken += 1
        return heapq.heappop(self.results).value

    def cancel(self) -> None:
        if not self.running:
            return

        # Newest first, since those are the tasks that have not begun.
        for future in reversed(self.running):
            future.cancel()
        self.signal.send()
