"""A rollout's options, and the playing of its trials here or on an executor."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple, TypedDict

from oihan._arguments import Path
from oihan._executors import run_tasks
from oihan._native import Controls, Play, Position, RolloutData, Stop
from oihan.backgammon._rollout import Rollout

if TYPE_CHECKING:
    from oihan.backgammon._engine import Engine


class RolloutOptions(TypedDict, total=False):
    """The further keyword arguments of every kind of rollout."""

    plies: int
    """The depth at which checkers are played; 0 by default. The cube gets 1 or more."""
    first_turns: int
    """The turns at the start of each trial that get `first_plies`; none by default."""
    first_plies: int
    """The depth of those turns; 2 by default."""
    truncate: int | None
    """After this many turns a trial ends with the network's estimate."""
    variance_reduction: bool
    """Whether the luck of each roll is subtracted; true by default."""
    stop_at_database: bool
    """Whether a trial ends where the bear-off databases begin; true by default."""
    target_error: float | None
    """Ends the rollout at the first report with no standard error above this."""
    drop_hopeless: float | None
    """A play sits out while it is this many standard errors behind the best.

    The rollout ends when one play is left. It cannot be used with an executor.
    """
    file: Path | None
    """Where the rollout is saved as it goes.

    If the file exists, only the trials that it lacks are played. So the same call
    resumes a rollout that was killed, and one with more `trials` extends it. A second
    rollout on the file is refused while this one runs.
    """
    first_trial: int
    """The number of the first trial, for a part that will be merged with others."""
    progress: Callable[[Rollout], object] | None
    """Called with the result so far every 144 trials."""
    stop: Stop | None
    """Ends the rollout, which returns the trials that are finished."""
    executor: Executor | None
    """Shares the trials out, for the same result."""


class Subject(NamedTuple):
    """What is rolled out."""

    position: Position
    plays: Sequence[Play | str] | None = None
    cube: bool = False


@dataclass(frozen=True)
class Request:
    """The trials that a call asks for. Those in `begun` are not played again."""

    subject: Subject
    settings: dict[str, Any]
    begun: RolloutData | None = None

    @classmethod
    def to_resume(cls, rollout: Rollout, trials: int) -> Request:
        data = rollout._data
        subject = Subject(rollout.position, data.plays(), data.is_of_the_cube())
        settings = json.loads(data.settings()) | {"trials": trials}
        return cls(subject, settings, data)


def roll_out(engine: Engine, request: Request, options: RolloutOptions) -> Rollout:
    """Plays the trials with the user's further options."""
    if unknown := options.keys() - RolloutOptions.__optional_keys__:
        raise TypeError(f"a rollout has no option {min(unknown)!r}")

    changes: dict[str, Any] = dict(options)
    executor = changes.pop("executor", None)
    progress = changes.pop("progress", None)
    stop = changes.pop("stop", None)
    request = replace(request, settings=request.settings | changes)

    if executor is None:
        return _play_here(engine, request, progress=progress, stop=stop)
    return _play_on(executor, engine, request, progress=progress, stop=stop)


def _play_here(
    engine: Engine,
    request: Request,
    *,
    progress: Callable[[Rollout], object] | None = None,
    stop: Stop | None,
) -> Rollout:
    return engine._engine.rollout(
        request.subject, request.settings, request.begun, Controls(progress, stop)
    )


def _play_on(
    executor: Executor,
    engine: Engine,
    request: Request,
    *,
    progress: Callable[[Rollout], object] | None,
    stop: Stop | None,
) -> Rollout:
    controls = Controls(progress, stop)
    settings = request.settings

    run = engine._engine.begin_rollout(request.subject, settings, request.begun)
    with closing(run):
        total = run.rollout()
        if total._data.is_settled(settings):
            return total

        blocks = _missing_blocks(request, total)
        parts = run_tasks(executor, _play_here, engine._for_tasks(), blocks, controls)
        with closing(parts):
            for part in parts:
                run.add(part._data)
                total = run.rollout()

                if progress is not None:
                    progress(total)
                if total._data.is_settled(settings):
                    break
    return total


def _missing_blocks(request: Request, begun: Rollout) -> Iterator[Request]:
    """The parts after which Rust too reports progress and tests the target error."""
    end = 0
    while block := begun._data.missing_block(request.settings, end):
        start, end = block
        part = dict(request.settings, first_trial=start, trials=end - start, file=None)
        yield Request(request.subject, part)
