"""Many positions at once, here or shared out on an executor."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import closing, contextmanager
from typing import TypeVar

from oihan._arguments import Progress
from oihan._executors import run_tasks
from oihan._native import Controls, Position, Stop
from oihan.backgammon._positions import of_item
from oihan.errors import OihanError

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


@contextmanager
def naming_the_item(
    positions: Sequence[Position], glance: Callable[[Position], object]
) -> Iterator[None]:
    """Adds to an error the first position at which a quick `glance` gives it too."""
    try:
        yield
    except OihanError as error:
        for item, position in enumerate(positions):
            try:
                glance(position)
            except OihanError as own:
                if type(own) is type(error) and own.args == error.args:
                    raise of_item(item, own) from None
        raise
