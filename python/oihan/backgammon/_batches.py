"""Many positions, shared out on an executor."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from contextlib import closing
from typing import TypeVar

from oihan._arguments import Progress
from oihan._executors import run_tasks
from oihan._native import Controls, Position, Stop

Answers = TypeVar("Answers")


def answer_in_slices(
    executor: Executor,
    method: Callable[..., Answers],
    engine: object,
    positions: Sequence[Position],
    *,
    size: int,
    progress: Progress | None,
    stop: Stop | None,
) -> list[Answers]:
    """What the engine's `method` returns for each slice of the positions, in order."""
    total = len(positions)
    slices = (positions[start : start + size] for start in range(0, total, size))

    answers = []
    parts = run_tasks(executor, method, engine, slices, Controls(progress, stop))
    with closing(parts):
        for part in parts:
            answers.append(part)
            if progress is not None:
                progress(min(size * len(answers), total), total)
    return answers
