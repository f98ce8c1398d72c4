"""Self-play as arrays, for those who train a network of their own."""

from __future__ import annotations

import random
from collections.abc import Generator, Hashable, Sequence
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass
from numbers import Integral
from typing import TYPE_CHECKING, Any, NamedTuple

from oihan import _native
from oihan._arguments import Progress, wrong_type
from oihan._executors import run_tasks
from oihan._native import Controls, Limits, Stop
from oihan.errors import InvalidOptionError
from oihan.search._any import AnyGame, compiled_with
from oihan.search._drivers import MctsOptions, methods_for_mcts
from oihan.search._evaluator import Evaluator
from oihan.search._game import Game, methods_of, snapshot, start_of
from oihan.search._model import Model

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class _Row(NamedTuple):
    state: Any
    roll: Any
    moves: list[Any]
    visits: list[int]
    estimate: float
    outcome: float


@dataclass(frozen=True, eq=False)
class Samples:
    """Each position of some games. Values belong to its player to move."""

    states: list[Any]
    """The states."""
    rolls: list[Any]
    """In a game with dice, the roll that was made in each."""
    positions: NDArray[np.float32] | None
    """A row of ones and zeros for each state's `features`, or OpenSpiel's tensor."""
    values: NDArray[np.float32]
    """The outcome of each state's game."""
    estimates: NDArray[np.float32]
    """The value that its search found."""
    visits: NDArray[np.int64]
    """The simulations that began with each move, in a column for each of `moves`."""
    legal: NDArray[np.bool_]
    """Which of those moves are legal."""
    moves: list[Any]
    """The move of each column."""
    games: NDArray[np.int64]
    """The number of each state's game, from 0."""

    def __len__(self) -> int:
        return len(self.states)


@dataclass(frozen=True, kw_only=True)
class _Request:
    game: Game
    start: Any
    search: MctsOptions
    simulations: int
    noise: float
    temperature: float
    temperature_plies: int
    max_plies: int

    @property
    def limits(self) -> Limits:
        return Limits(nodes=self.simulations)


def self_play(
    game: Game,
    start: Any = None,
    *,
    games: int = 1,
    simulations: int = 200,
    evaluator: Evaluator | Model | None = None,
    batch: int = 1,
    exploration: float = 1.4,
    noise: float = 0.25,
    temperature: float = 1.0,
    temperature_plies: int = 30,
    max_plies: int = 1000,
    moves: Sequence[Hashable] | None = None,
    width: int | None = None,
    seed: int = 0,
    executor: Executor | None = None,
    progress: Progress | None = None,
    stop: Stop | None = None,
) -> Samples:
    """Plays games by `mcts` against itself, and gives their positions as NumPy arrays.

    `evaluator`, `batch` and `exploration` are those of `mcts`. The share `noise` of the
    root's priors is Dirichlet noise. For the first `temperature_plies`, a move is drawn
    by its visits to the power of 1 / `temperature`. A game is drawn after `max_plies`.

    For arrays of the same shape from every call, give all the game's `moves`, and the
    `width` that its features stay below. By default they cover what these games met,
    or all that one of OpenSpiel's games has. A stop gives the games that are finished.

    >>> samples = search.self_play(games.ConnectFour(), games=2, width=128)
    >>> samples.positions.shape[1], samples.moves
    (128, ['1', '2', '3', '4', '5', '6', '7'])
    >>> int(samples.visits[0].sum())
    200
    """
    if not isinstance(games, Integral):
        raise wrong_type("games", "an integer", games)
    if games < 1:
        raise InvalidOptionError("invalid option: games must be at least 1")

    request = _Request(
        game=game,
        start=snapshot(game, start_of(game, start)),
        search=MctsOptions(
            seed=seed,
            exploration=exploration,
            objective="score",
            evaluator=evaluator,
            batch=batch,
            playout_plies=2000,
        ),
        simulations=simulations,
        noise=noise,
        temperature=temperature,
        temperature_plies=temperature_plies,
        max_plies=max_plies,
    )

    played: list[list[_Row]] = []
    with closing(_games(request, int(games), executor, stop)) as results:
        for rows in filter(None, results):
            played.append(rows)
            if progress is not None:
                progress(len(played), int(games))
    return _as_arrays(request, played, moves, width)


def _games(
    request: _Request, games: int, executor: Executor | None, stop: Stop | None
) -> Generator[list[_Row], None, None]:
    controls = Controls(stop=stop)
    if executor is not None:
        return run_tasks(executor, _play, request, range(games), controls)
    numbers = (number for number in range(games) if not controls.is_stopped())
    return (_play(request, number, stop=stop) for number in numbers)


def _play(request: _Request, number: int, *, stop: Stop | None) -> list[_Row]:
    game, start, evaluator = request.game, request.start, request.search.evaluator
    rules = compiled_with(game, evaluator) or methods_for_mcts(game, start, evaluator)
    seed = random.Random(f"{request.search.seed} {number}").getrandbits(64)

    hosted = AnyGame(rules=rules, start=start, name="")
    rows = _native.self_play_game(hosted, request, seed, Controls(stop=stop))
    return [_Row(*fields) for fields in rows]


def _as_arrays(
    request: _Request,
    played: list[list[_Row]],
    moves: Sequence[Hashable] | None,
    width: int | None,
) -> Samples:
    import numpy as np

    rows = [row for game in played for row in game]
    states = [row.state for row in rows]
    columns = _columns(request, rows) if moves is None else list(moves)
    places = {move: place for place, move in enumerate(columns)}

    visits = np.zeros((len(rows), len(columns)), dtype=np.int64)
    legal = np.zeros(visits.shape, dtype=np.bool_)
    for index, row in enumerate(rows):
        if missing := [move for move in row.moves if move not in places]:
            raise InvalidOptionError(f"invalid option: moves lacks {missing[0]!r}")
        legal_places = [places[move] for move in row.moves]
        visits[index, legal_places] = row.visits
        legal[index, legal_places] = True

    return Samples(
        states=states,
        rolls=[row.roll for row in rows],
        positions=_positions(request, states, width),
        values=np.array([row.outcome for row in rows], dtype=np.float32),
        estimates=np.array([row.estimate for row in rows], dtype=np.float32),
        visits=visits,
        legal=legal,
        moves=columns,
        games=np.repeat(np.arange(len(played)), [len(game) for game in played]),
    )


def _columns(request: _Request, rows: list[_Row]) -> list[Any]:
    met = dict.fromkeys(move for row in rows for move in row.moves)
    if methods_of(request.game, request.start).variant:
        actions = range(request.start.num_distinct_actions())
        return [*actions, *([None] if None in met else [])]
    try:
        return sorted(met)
    except TypeError:
        return list(met)


def _positions(
    request: _Request, states: list[Any], width: int | None
) -> NDArray[np.float32] | None:
    import numpy as np

    methods = methods_of(request.game, request.start)
    if methods.features is None:
        return None
    if methods.has_tensors:
        return np.array([methods.features(it)[1] for it in states], dtype=np.float32)

    features = [list(methods.features(state)) for state in states]
    met = {feature for row in features for feature in row}
    width = max(met, default=-1) + 1 if width is None else width
    if outside := [feature for feature in met if not 0 <= feature < width]:
        why = f"the feature {outside[0]} is not from 0 to below the width, {width}"
        raise InvalidOptionError(f"invalid option: {why}")

    positions = np.zeros((len(states), width), dtype=np.float32)
    for index, row in enumerate(features):
        positions[index, row] = 1
    return positions
