"""A tournament's games."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from oihan import _native
from oihan._arguments import Path
from oihan.arena._statistics import Matchup, Rating, SprtState
from oihan.baso import Board
from oihan.errors import InvalidOptionError


@dataclass(frozen=True)
class GameRecord:
    """One finished game, seen from seat 0, which is White in Baso Xake."""

    number: int
    """Its place in the tournament, from 0."""
    players: tuple[int, int]
    """Who had each seat, as indices into the tournament's players."""
    score: float
    """1 for a win, ½ for a draw and 0 for a loss."""
    reason: str
    """How it ended."""
    moves: tuple[int, int]
    """The decisions made from each seat."""
    seconds: tuple[float, float]
    """The thinking time of each seat."""
    points: float | None = None
    """In money play, the points won."""
    luck: float | None = None
    """What the dice were worth, if that was measured."""
    forfeit: bool = False
    """Whether it was lost by a fault."""
    transcript: str | None = None
    """The game's moves, as text."""

    @property
    def board(self) -> Board:
        """A Baso Xake game with all its moves."""
        if self.transcript is None:
            raise InvalidOptionError("only Baso Xake games keep their moves")
        return _native.read_transcript(self.transcript)


class Results:
    """A tournament's games and what they show. `str(results)` is a report.

    >>> game = arena.BasoXake(nodes=200)
    >>> results = arena.run(game, ["oihan", "random"], games=4, results="run.jsonl")
    >>> len(results.games), results.ratings[0].name
    (4, 'oihan')
    >>> arena.Results.load("run.jsonl") == results
    True
    """

    matchups: tuple[Matchup, ...]
    """The results of each two players who met."""
    ratings: tuple[Rating, ...]
    """A rating for each player, the best first."""
    sprt: SprtState | None
    """The sequential test, if there was one."""

    def __init__(self, data: str | _native.Results) -> None:
        if not isinstance(data, _native.Results):
            data = _native.Results(data)
        self._results = data

        standings = self._results.standings()
        self.matchups = standings.matchups
        self.ratings = standings.ratings
        self.sprt = standings.sprt

    @classmethod
    def load(cls, path: Path) -> "Results":
        """Reads a results file."""
        return cls(_native.Results.load(path))

    @cached_property
    def games(self) -> tuple[GameRecord, ...]:
        """The finished games, by number."""
        return self._results.games()

    def _text(self) -> str:
        return self._results.to_json_lines()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Results) and self._text() == other._text()

    def __hash__(self) -> int:
        return hash(self._text())

    def __reduce__(self) -> tuple[Any, ...]:
        return Results, (self._text(),)

    def __str__(self) -> str:
        return self._results.summary()

    __repr__ = __str__
