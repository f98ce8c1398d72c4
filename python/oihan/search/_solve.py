"""Proving a state's value."""

import threading
import uuid
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from oihan import _native
from oihan._arguments import Path
from oihan._executors import Cached
from oihan._native import Controls, Limits, Stop
from oihan.search._any import Evaluate, methods_with
from oihan.search._digest import digest
from oihan.search._drivers import compiled_for, request_for, searcher_in
from oihan.search._game import Game, Request, without_dice
from oihan.search._memory import Memory, Purpose, borrow
from oihan.search._reports import Report
from oihan.search._tasks import Tasks, tasks_on


@dataclass(frozen=True, kw_only=True)
class _Settings:
    shortest: bool = False
    file: Path | None = None
    tasks: Tasks | None = None


@dataclass(frozen=True)
class _Problem:
    """What is being solved. Each worker gets it once."""

    game: Game
    state: Any
    earlier: list[Any]
    evaluator: Evaluate | None
    threads: int
    memories: dict[int, Memory] = field(default_factory=dict)
    """A worker's solvers, by thread."""

    def __reduce__(self) -> tuple[type["_Problem"], tuple[Any, ...]]:
        fields = self.game, self.state, self.earlier, self.evaluator, self.threads
        return _Problem, fields

    def solver(
        self, memory: Memory | None, settings: _Settings, *, has_lasting_keys: bool
    ) -> AbstractContextManager[_native.CompiledEngine | _native.Searcher]:
        purpose = Purpose(self.game, "solve", (self.evaluator, settings))
        if compiled := compiled_for(self.game, self.evaluator, has_dice=False):
            new_solver = partial(compiled.solver, self.threads, settings)
            return borrow(memory, purpose.refined(self.threads), new_solver)

        methods = methods_with(self.game, self.state, self.evaluator)
        methods.digest = digest if has_lasting_keys else None
        return searcher_in(
            memory, purpose, without_dice(methods, "solve"), self.threads
        )


def solve(
    game: Game,
    state: Any,
    depth: int | None = None,
    *,
    time: float | None = None,
    nodes: int | None = None,
    shortest: bool = False,
    evaluator: Evaluate | None = None,
    earlier: Iterable[Any] = (),
    threads: int = 1,
    memory: Memory | None = None,
    file: Path | None = None,
    executor: Executor | None = None,
    tasks: int | None = None,
    progress: Callable[[Report], object] | None = None,
    stop: Stop | None = None,
) -> Report:
    """The value with perfect play, and a line that keeps it.

    Play that goes on for ever is a draw. If a limit comes first, the report has no
    value, but `least` and `most` are proved. `progress` is called when either moves.
    With a `depth`, a win is proved only if it is forced within that many plies. An
    `evaluator`, such as a `Model`, only orders the moves.

    With `shortest`, it goes on to the shortest win against the longest defence, and
    gives its `win_in` or `loss_in`. That can take far longer than the value.

    The same call with the same `memory` or `file` goes on from where a limit stopped
    it. The file is saved every ten seconds or so, so it outlasts a kill. An `executor`
    does the search as so many `tasks` at a time, by default two for each core here.

    >>> report = search.solve(nim, 6)
    >>> report.value, report.move
    (1, 2)
    >>> print(search.solve(nim, 1000, nodes=10).value)
    None
    >>> search.solve(nim, 8, shortest=True).loss_in
    4
    """
    limits = Limits(depth=depth, time=time, nodes=nodes)
    request = request_for(game, state, earlier, limits, Controls(progress, stop))
    problem = _Problem(game, request.state, request.earlier, evaluator, threads)

    elsewhere = None
    if executor is not None:
        shared = Cached(problem, uuid.uuid4().hex)
        elsewhere = tasks_on(executor, _perform, shared, tasks)

    settings = _Settings(shortest=shortest, file=file, tasks=elsewhere)
    has_lasting_keys = file is not None or executor is not None
    with problem.solver(memory, settings, has_lasting_keys=has_lasting_keys) as solver:
        if isinstance(solver, _native.CompiledEngine):
            return solver.search(request, state, None, 1)
        return _native.search_solve(solver, request, settings)


def _perform(problem: _Problem, task: bytes, *, stop: Stop) -> bytes:
    memory = problem.memories.setdefault(threading.get_ident(), Memory())
    with problem.solver(memory, _Settings(), has_lasting_keys=True) as solver:
        if isinstance(solver, _native.CompiledEngine):
            return solver.perform(problem.state, problem.earlier, task, stop)

        request = Request(problem.state, problem.earlier, controls=Controls(stop=stop))
        return _native.perform_solve_task(solver, request, task)
