"""Giving the learner's or the solver's tasks to an executor."""

import os
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass

from oihan._executors import run_tasks
from oihan._native import Controls, Stop


@dataclass(frozen=True)
class Tasks:
    """An executor, as the native module takes it."""

    run: Callable[[list[bytes], Stop], list[bytes]]
    count: int
    """How many to give it at a time."""


def tasks_on(
    executor: Executor, perform: Callable[..., bytes], shared: object, count: int | None
) -> Tasks:
    """Each is a call of `perform(shared, task, stop=...)`."""

    def run(tasks: list[bytes], stop: Stop) -> list[bytes]:
        answers = run_tasks(executor, perform, shared, tasks, Controls(stop=stop))
        with closing(answers):
            return list(answers)

    return Tasks(run, 2 * (os.cpu_count() or 1) if count is None else count)
