"""Running tournaments and suites."""

import json
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import astuple, dataclass
from itertools import islice
from typing import Any, Literal

from oihan import _native
from oihan._common import Path, Progress, adapted, counted, run_tasks
from oihan._native import Stop
from oihan.arena._results import Results, Standings, SuiteScore, interval, standings
from oihan.baso import Board


@dataclass(frozen=True, kw_only=True)
class BasoXake:
    """Baso Xake, each opening played with both colours.

    Give one of `time` (seconds a move, by default 0.05), `nodes`, `depth`, or `clock` with its `increment`. `openings`
    is a file, or boards or FENs; each is followed by `random_plies` random moves: by default 8, or 0 with `openings`.
    """

    time: float | None = None
    nodes: int | None = None
    depth: int | None = None
    clock: float | None = None
    increment: float = 0.0
    openings: Path | Sequence[Board | str] | None = None
    random_plies: int | None = None


@dataclass(frozen=True, kw_only=True)
class Backgammon:
    """Backgammon, each set of dice played from both sides: money games, or matches to `length` points."""

    length: int = 0
    cube: bool = True
    jacoby: bool = False
    beavers: bool = False
    luck_adjusted: bool = True


@dataclass(frozen=True)
class Player:
    """A callable as a player. A bare callable is the same, named after itself.

    In Baso Xake it gets a `Board` and returns a move. In backgammon it gets a `Position`: with dice it returns a play,
    if `is_doubled` then `take`, `pass` or `beaver`, and otherwise `roll` or `double`. It forfeits the game if it
    raises, answers illegally, or takes more than `timeout` seconds.
    """

    name: str
    function: Callable[[Any], object]
    timeout: float | None = 60.0


@dataclass(frozen=True)
class Sprt:
    """A sequential test between two Elo differences, with its two error rates."""

    elo0: float
    elo1: float
    alpha: float = 0.05
    beta: float = 0.05


AnyPlayer = str | Player | Callable[[Any], object]


def _entrant(player: AnyPlayer) -> str | dict[str, Any]:
    if isinstance(player, str):
        return player
    if not isinstance(player, Player):
        if not callable(player):
            raise TypeError(
                f"a player is a description or a callable, not {type(player).__name__}"
            )
        player = Player(getattr(player, "__name__", type(player).__name__), player)
    function = player.function

    def answer(view: _native.BasoBoard | _native.Position) -> str:
        return str(
            function(Board._wrap(view) if isinstance(view, _native.BasoBoard) else view)
        )

    return {"name": player.name, "function": answer, "timeout": player.timeout}


def _tournament(
    game: BasoXake | Backgammon, players: Sequence[AnyPlayer], plan: dict[str, Any]
) -> _native.Tournament:
    options = {**vars(game), **plan, "baso": isinstance(game, BasoXake)}
    openings = options.get("openings")
    if openings is not None and not isinstance(openings, str | os.PathLike):
        options["openings"] = [
            (start if isinstance(start, Board) else Board(start))._board
            for start in openings
        ]
    return _native.Tournament([_entrant(player) for player in players], options)


def _play_games(
    game: BasoXake | Backgammon,
    players: Sequence[AnyPlayer],
    plan: dict[str, Any],
    numbers: list[int],
) -> list[str]:
    return _tournament(game, players, plan).play_games(numbers, {})


def _batches(numbers: Iterator[int], size: int) -> Iterator[list[int]]:
    while batch := list(islice(numbers, size)):
        yield batch


def run(
    game: BasoXake | Backgammon,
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

    In a gauntlet the first player meets each of the others, and in a ladder each meets the next. With `results`, every
    game is appended to that file, and the same call continues an interrupted run. Games run `concurrency` at a time, or
    on `executor`.
    """
    plan = {
        "games": games,
        "schedule": schedule,
        "seed": seed,
        "concurrency": concurrency,
        "sprt": sprt and astuple(sprt),
    }
    tournament = _tournament(game, players, plan)
    so_far = tournament.results(results)
    try:
        if executor is None:
            tournament.run(
                so_far, {"progress": adapted(progress, standings), "stop": stop}
            )
        elif not so_far.is_decided():
            total = tournament.total_games()
            pending = (number for number in range(total) if not so_far.has_game(number))
            # Each task starts its players anew, so long runs use longer tasks.
            tasks = (
                (game, players, plan, batch)
                for batch in _batches(pending, 2 * min(1 + total // 1000, 25))
            )
            for lines in run_tasks(executor, _play_games, tasks, stop, in_order=False):
                for line in lines:
                    so_far.add(line)
                if progress is not None:
                    progress(standings(so_far.statistics()))
                if so_far.is_decided():
                    break
    finally:
        so_far.close()
    return Results(so_far)


def score_suite(
    path: Path,
    player: AnyPlayer = "oihan",
    *,
    progress: Progress | None = None,
    stop: Stop | None = None,
) -> SuiteScore:
    """Scores a backgammon player on a file of checker plays with their losses, or of cube equities."""
    raw = json.loads(
        _native.score_suite(
            path, _entrant(player), {"progress": counted(progress), "stop": stop}
        )
    )
    return SuiteScore(**{**raw, "loss": interval(raw["loss"])})
