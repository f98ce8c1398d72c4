"""A rollout's options, and the playing of its trials here or on an executor."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, TypedDict

from oihan import _native
from oihan._executors import run_tasks
from oihan._native import ROLLOUT_BLOCK, Controls, Play, Position, Stop
from oihan.backgammon._rollout import Rollout

if TYPE_CHECKING:
    from oihan.backgammon._engine import Engine


class RolloutOptions(TypedDict, total=False):
    """The further keyword arguments of every kind of rollout."""

    plies: int
    """The depth at which checkers are played; 0 by default. The cube gets 1 or more."""
    truncate: int | None
    """After this many turns a trial ends with the network's estimate."""
    variance_reduction: bool
    """Whether the luck of each roll is subtracted; true by default."""
    stop_at_database: bool
    """Whether a trial ends where the bear-off databases begin; true by default."""
    target_error: float | None
    """Ends the rollout at the first report with no standard error above this."""
    first_trial: int
    """The number of the first trial, for a part that will be merged with others."""
    progress: Callable[[Rollout], object] | None
    """Called with the result so far every 144 trials."""
    stop: Stop | None
    """Ends the rollout, which returns the trials that are finished."""
    executor: Executor | None
    """Shares the trials out, for the same result."""


@dataclass(frozen=True, kw_only=True)
class Trials:
    """What is rolled out, and how. Unlike the native settings, it can be pickled."""

    position: Position
    plays: list[Play | str] | None = None
    cube: bool = False

    trials: int
    seed: int
    cubeful: bool
    first_trial: int = 0
    plies: int = 0
    truncate: int | None = None
    variance_reduction: bool = True
    stop_at_database: bool = True
    target_error: float | None = None

    def native(self) -> _native.RolloutSettings:
        return _native.RolloutSettings(**vars(self))

    def blocks(self) -> Iterator[Trials]:
        """The parts after which Rust reports progress and tests the target error."""
        first = int(self.first_trial)
        end = first + int(self.trials)
        for start in range(first, end, ROLLOUT_BLOCK):
            size = min(ROLLOUT_BLOCK, end - start)
            yield replace(self, first_trial=start, trials=size)


def roll_out(engine: Engine, trials: Trials, options: RolloutOptions) -> Rollout:
    """Plays `trials` with the user's further options."""
    if unknown := options.keys() - RolloutOptions.__optional_keys__:
        raise TypeError(f"a rollout has no option {min(unknown)!r}")

    settings: dict[str, Any] = dict(options)
    executor = settings.pop("executor", None)
    progress = settings.pop("progress", None)
    stop = settings.pop("stop", None)
    trials = replace(trials, **settings)

    if executor is None:
        return _play_here(engine, trials, progress=progress, stop=stop)
    return _play_on(executor, engine, trials, progress=progress, stop=stop)


def _play_here(
    engine: Engine,
    trials: Trials,
    *,
    progress: Callable[[Rollout], object] | None = None,
    stop: Stop | None,
) -> Rollout:
    return engine._engine.rollout(trials.native(), Controls(progress, stop))


def _play_on(
    executor: Executor,
    engine: Engine,
    trials: Trials,
    *,
    progress: Callable[[Rollout], object] | None,
    stop: Stop | None,
) -> Rollout:
    controls = Controls(progress, stop)

    # A rollout that is stopped before it starts checks the options, and has no trials.
    at_once = Stop()
    at_once.stop()
    total = _play_here(engine, trials, stop=at_once)

    target = trials.target_error
    shared = engine._for_tasks()
    parts = run_tasks(executor, _play_here, shared, trials.blocks(), controls)
    with closing(parts):
        for part in parts:
            total = total.merge(part)
            if progress is not None:
                progress(total)
            if target is not None and total._data.largest_error() <= target:
                break
    return total
