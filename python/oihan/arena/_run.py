"""Running a tournament, here or on an executor."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from oihan import _native
from oihan._arguments import Path, as_list, wrong_type
from oihan._executors import run_tasks
from oihan._native import Controls, Stop
from oihan.arena._games import AnyGame
from oihan.arena._players import AnyPlayer, native_player
from oihan.arena._referee import Referee
from oihan.arena._results import Results
from oihan.arena._statistics import Standings
from oihan.search._compiled import Compiled

# Each task starts its players anew, so a longer tournament gets longer tasks: one more
# pair for each thousand games, up to a size that a stop can still wait for.
_GAMES_FOR_ANOTHER_PAIR = 1000
_MOST_PAIRS_IN_A_TASK = 25


@dataclass(frozen=True)
class Sprt:
    """A sequential test, which ends a match once it favours `elo0` or `elo1` enough."""

    elo0: float
    """The first player's lead in Elo under the hypothesis `H0`."""
    elo1: float
    """The larger lead under the hypothesis `H1`."""
    alpha: float = 0.05
    """The chance of accepting `H1` when `H0` is true."""
    beta: float = 0.05
    """The chance of accepting `H0` when `H1` is true."""
    normalised: bool = False
    """Whether `elo0` and `elo1` are in normalised Elo; see `Matchup`."""


@dataclass(frozen=True, kw_only=True)
class _Tournament:
    """Unlike the native tournament, this can be pickled."""

    game: AnyGame
    players: list[AnyPlayer]
    games: int
    schedule: str
    seed: int
    concurrency: int
    sprt: Sprt | None

    def native(self, *, is_stored: bool = False) -> _native.Tournament:
        plan = _native.Plan(
            games=self.games,
            schedule=self.schedule,
            seed=self.seed,
            concurrency=self.concurrency,
            sprt=self.sprt,
        )
        players = [native_player(player) for player in self.players]
        if isinstance(self.game, Referee):
            return self.game._tournament(players, plan, is_stored=is_stored)
        return self.game._tournament(players, plan)


def run(
    game: AnyGame | Compiled,
    players: Sequence[AnyPlayer],
    *,
    games: int = 100,
    schedule: Literal["round-robin", "gauntlet", "ladder"] = "round-robin",
    seed: int = 1,
    sprt: Sprt | None = None,
    results: Path | None = None,
    concurrency: int = 1,
    executor: Executor | None = None,
    progress: Callable[[Standings], object] | None = None,
    stop: Stop | None = None,
) -> Results:
    """Plays `games` games, rounded up to whole pairs, for each two players who meet.

    One of `oihan.games` stands for its `Referee`. In a round robin everyone meets. In a
    gauntlet the first player meets each of the others, and in a ladder each meets the
    next.

    With `results`, every game is added to that file, and the same call continues an
    interrupted run. Your own code then needs a name: see `Player` and `Referee.name`.
    Games are played `concurrency` at a time, or on `executor`.

    >>> results = arena.run(arena.BasoXake(nodes=500), ["oihan", "random"], games=4)
    >>> results.matchups[0].wins
    4
    """
    if isinstance(game, Compiled):
        game = Referee(game)
    if not isinstance(game, AnyGame):
        kinds = "arena.Referee(game, start), arena.BasoXake() or arena.Backgammon()"
        raise wrong_type("game", kinds, game)
    if sprt is not None and not isinstance(sprt, Sprt):
        raise wrong_type("sprt", "arena.Sprt(...)", sprt)
    controls = Controls(progress, stop)

    tournament = _Tournament(
        game=game,
        players=as_list(players, "players"),
        games=games,
        schedule=schedule,
        seed=seed,
        concurrency=concurrency,
        sprt=sprt,
    )
    native = tournament.native(is_stored=results is not None)

    with closing(native.results(results)) as so_far:
        if executor is None:
            native.run(so_far, controls)
        elif not so_far.is_decided():
            batches = _unplayed(so_far, native.total_games())
            finished = run_tasks(
                executor, _play_games, tournament, batches, controls, in_order=False
            )
            with closing(finished):
                _collect(finished, so_far, progress)
    return Results(so_far)


def _unplayed(so_far: _native.Results, total: int) -> Iterator[list[int]]:
    """The numbers of the games still to play, a task's worth at a time."""
    pairs = min(1 + total // _GAMES_FOR_ANOTHER_PAIR, _MOST_PAIRS_IN_A_TASK)
    numbers = (number for number in range(total) if not so_far.has_game(number))
    while batch := list(islice(numbers, 2 * pairs)):
        yield batch


def _play_games(tournament: _Tournament, numbers: list[int], stop: Stop) -> list[str]:
    return tournament.native().play_games(numbers, Controls(stop=stop))


def _collect(
    finished: Iterator[list[str]],
    so_far: _native.Results,
    progress: Callable[[Standings], object] | None,
) -> None:
    for lines in finished:
        for line in lines:
            so_far.add(line)

        if progress is not None:
            progress(so_far.standings())
        if so_far.is_decided():
            return
