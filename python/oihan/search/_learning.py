"""Learning a game from its own play."""

import sys
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from oihan import _native
from oihan._arguments import Path, wrong_type
from oihan._native import Controls, Limits, Stop
from oihan.search._game import Game, Methods, start_of
from oihan.search._model import Learnable, Model, learnable_of
from oihan.search._tasks import Tasks, tasks_on


@dataclass(frozen=True)
class Learning:
    """How far `learn` has come. It prints as one line."""

    share: float
    """The share of the run that is done, from 0 to 1."""
    games: int
    """The games played in this run."""
    seconds: float
    """The time since the call began."""
    model: Model
    """The best model so far, with its curve."""
    _line: str = field(repr=False)

    def __str__(self) -> str:
        return self._line


@dataclass(frozen=True, kw_only=True)
class _Request:
    limits: Limits
    games: int | None
    threads: int | None
    seed: int
    file: Path | None
    model: _native.Model | None
    width: int | None
    tasks: Tasks | None


def learn(
    game: Game,
    start: Any = None,
    *,
    time: float | None = None,
    games: int | None = None,
    threads: int | None = None,
    seed: int = 0,
    file: Path | None = None,
    model: Model | None = None,
    width: int | None = None,
    executor: Executor | None = None,
    tasks: int | None = None,
    progress: Callable[[Learning], object] | None = None,
    stop: Stop | None = None,
) -> Model:
    """Teaches a network the game by self-play from `start`, by default its own.

    The game needs `features(state)`: the integers from 0 to 59,999 that are on in a
    state, as the player to move sees it. It may have `symmetries(state)`: the state's
    mirror images and rotations.

    The run ends after `time` seconds or so many `games`, or else after two minutes.
    With `games` alone, a `seed` gives the same model on any `threads` and `executor`.

    A `file` holds the best model as the run goes. After a kill or Ctrl-C, the same call
    finishes the run. If the file holds a finished one, or a `model` is given, that
    learns more, and is replaced only by one that beats it.

    There is a thread for each core by default, but a game in Python plays on only one.
    An `executor` such as a `ProcessPoolExecutor` plays each round's games as so many
    `tasks`, by default two for each core here. The `width` of the network, from 32 to
    1,024, by default grows with the run.

    `progress` is called about once a second. Without it, a terminal shows the progress.

    >>> game = games.Pig(goal=20)
    >>> model = search.learn(game, games=2000)
    >>> state = game.parse_position("0 0 14 1")
    >>> search.expectiminimax(game, state, 6, depth=1, evaluator=model).move
    'hold+6'
    """
    start = start_of(game, start)
    learnable = learnable_of(game, start)
    if model is not None and not isinstance(model, Model):
        raise wrong_type("model", "a Model", model)
    if progress is not None and not callable(progress):
        raise wrong_type("progress", "callable", progress)

    elsewhere = None
    if executor is not None:
        elsewhere = tasks_on(executor, _perform, (game, learnable.start), tasks)
    elif isinstance(learnable.rules, Methods):
        elsewhere = Tasks(partial(_run_here, learnable), 1)

    request = _Request(
        limits=Limits(time=time),
        games=games,
        threads=threads,
        seed=seed,
        file=file,
        model=None if model is None else model._native,
        width=width,
        tasks=elsewhere,
    )
    if progress is None and sys.stderr is not None and sys.stderr.isatty():
        progress = _show

    def report(
        share: float, games: int, seconds: float, best: _native.Model, line: str
    ) -> None:
        if progress is not None:
            progress(Learning(share, games, seconds, Model(best), line))

    return Model(_native.learn_model(learnable, request, Controls(report, stop)))


def _show(learning: Learning) -> None:
    end = "\n" if learning.share == 1 else ""
    print(f"\r{learning!s:79}", end=end, file=sys.stderr, flush=True)


def _run_here(learnable: Learnable, tasks: list[bytes], stop: Stop) -> list[bytes]:
    return [_native.perform_task(learnable, task, stop) for task in tasks]


def _perform(game: tuple[Game, Any], task: bytes, *, stop: Stop) -> bytes:
    return _native.perform_task(learnable_of(*game), task, stop)
