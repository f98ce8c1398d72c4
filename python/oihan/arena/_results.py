"""What the arena measures."""

import json
import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from oihan import _native
from oihan._common import Path
from oihan.baso import Board
from oihan.errors import InvalidOptionError


@dataclass(frozen=True)
class Interval:
    """A mean with its 95% interval and standard error."""

    mean: float
    low: float
    high: float
    std_error: float


def interval(raw: dict[str, Any], sign: float = 1.0) -> Interval:
    # JSON has no infinities.
    infinite = {
        "mean": math.copysign(math.inf, sign),
        "low": -math.inf,
        "high": math.inf,
        "std_error": math.inf,
    }
    return Interval(
        **{
            name: limit if raw[name] is None else raw[name]
            for name, limit in infinite.items()
        }
    )


@dataclass(frozen=True)
class Matchup:
    """One player's results against another, over the finished pairs of games.

    `pentanomial` counts the pairs that scored 0, ½, 1, 1½ and 2, and `los` is the likelihood of superiority.
    `points` is per game, in money play. `luck_adjusted` is the points, or else the score, without the luck of the dice.
    """

    players: tuple[str, str]
    wins: int
    draws: int
    losses: int
    forfeits: tuple[int, int]
    pentanomial: tuple[int, ...]
    score: Interval
    elo: Interval
    los: float
    points: Interval | None
    luck_adjusted: Interval | None
    seconds_per_move: tuple[float, float]


@dataclass(frozen=True)
class Rating:
    """Elo above the players' average, with half the width of its 95% interval."""

    name: str
    elo: float
    margin: float
    games: int
    score: float


@dataclass(frozen=True)
class SprtState:
    """The log-likelihood ratio and its bounds. `accepted` is `H0`, `H1` or `None`."""

    llr: float
    lower: float
    upper: float
    pairs: int
    accepted: str | None


@dataclass(frozen=True)
class Standings:
    """The statistics after `games` games."""

    games: int
    matchups: tuple[Matchup, ...]
    ratings: tuple[Rating, ...]
    sprt: SprtState | None


def _tupled(raw: dict[str, Any]) -> dict[str, Any]:
    return {
        name: tuple(value) if isinstance(value, list) else value
        for name, value in raw.items()
    }


def standings(text: str) -> Standings:
    raw = json.loads(text)
    matchups = []
    for own in raw["matchups"]:
        intervals = {
            name: interval(value, own["score"]["mean"] - 0.5)
            for name, value in own.items()
            if isinstance(value, dict)
        }
        matchups.append(Matchup(**{**_tupled(own), **intervals}))
    ratings = tuple(Rating(**rating) for rating in raw["ratings"])
    return Standings(
        raw["games"], tuple(matchups), ratings, raw["sprt"] and SprtState(**raw["sprt"])
    )


@dataclass(frozen=True)
class GameRecord:
    """One finished game, seen from seat 0, which is White in Baso Xake. `players` are the seats' indices."""

    number: int
    players: tuple[int, int]
    score: float
    reason: str
    moves: tuple[int, int]
    seconds: tuple[float, float]
    points: float | None = None
    luck: float | None = None
    forfeit: bool = False
    transcript: str | None = None

    @property
    def board(self) -> Board:
        """A Baso Xake game with all its moves."""
        if self.transcript is None:
            raise InvalidOptionError("only Baso Xake games keep their moves")
        start, _, moves = self.transcript.partition(" moves ")
        return Board(
            None if start == "startpos" else start.removeprefix("fen "),
            moves=moves.split(),
        )


class Results:
    """A tournament's games and what they show. `str(results)` is a report."""

    def __init__(self, data: str | _native.Results) -> None:
        self._results = _native.Results(data) if isinstance(data, str) else data
        current = standings(self._results.statistics())
        self.matchups: tuple[Matchup, ...] = current.matchups
        """The results of each two players who met."""
        self.ratings: tuple[Rating, ...] = current.ratings
        """A rating for each player, the best first."""
        self.sprt: SprtState | None = current.sprt
        """The sequential test, if there was one."""

    @classmethod
    def load(cls, path: Path) -> "Results":
        """Reads a results file."""
        return cls(_native.Results.load(path))

    @cached_property
    def games(self) -> tuple[GameRecord, ...]:
        """The finished games, by number."""
        return tuple(
            GameRecord(**_tupled(json.loads(line)))
            for line in self._results.to_json_lines().split("\n")[1:-1]
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return Results, (self._results.to_json_lines(),)

    def __str__(self) -> str:
        return self._results.summary()

    __repr__ = __str__


@dataclass(frozen=True)
class SuiteScore:
    """How a player did on a suite. `loss` is the mean equity given up for each position."""

    player: str
    positions: int
    mistakes: int
    loss: Interval
    seconds_per_decision: float
