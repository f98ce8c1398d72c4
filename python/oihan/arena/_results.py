"""A tournament's games."""

import pathlib
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from oihan import _native
from oihan._arguments import Path
from oihan.arena._statistics import Matchup, Rating, SprtState
from oihan.backgammon import Match
from oihan.baso import Board, Record
from oihan.errors import InvalidOptionError, OihanError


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
        with suppress(OihanError):
            if self.transcript is not None:
                return _native.read_transcript(self.transcript)
        raise InvalidOptionError("only a game of Baso Xake has a board")


class Results:
    """A tournament's games and what they show. `str(results)` is a report.

    >>> game = arena.BasoXake(nodes=200)
    >>> results = arena.run(game, ["oihan", "random"], games=4, results="run.jsonl")
    >>> len(results.games), results.ratings[0].name
    (4, 'oihan')
    >>> arena.Results.load("run.jsonl") == results
    True
    """

    players: tuple[str, ...]
    """The players' names, in the order that they were given."""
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
        self.players = tuple(self._results.players())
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

    def to_records(self) -> list[Record]:
        """Games of Baso Xake as records, with their players and how they ended."""
        return self._results.to_records()

    def to_matches(self) -> list[Match]:
        """Backgammon as a `Match` for each match, or for each two players for money."""
        return [Match(text) for text in self._results.to_matches()]

    def save_games(self, path: Path) -> list[pathlib.Path]:
        """Writes the games as records, and returns the files written.

        Games of Baso Xake all go into `path`. A backgammon file holds one match, so
        if there are several, each gets a number, as in `games-1.mat`.
        """
        return self._results.save_games(path)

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
