"""Match records and their reviews."""

import json
import os
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from oihan import _native
from oihan._common import Path, parse_file
from oihan._review import Report


@dataclass(frozen=True)
class Turn:
    """One action of a game, with the position before it.

    `action` is `play`, `illegal play`, `roll` (never played), `double`, `take`, `pass`, `beaver` or `raccoon`. A legal
    play has `play`, and an illegal one has `fault`, which says why. `line` is the line of the file.
    """

    player: int
    position: _native.Position
    action: str
    play: _native.Play | None
    fault: str | None
    line: int
    comment: str


@dataclass(frozen=True)
class Game:
    """One game of a match. `winner` is 0, 1 or `None`, and `position` is the last one.

    `ending` is `borne off`, `passed`, `resigned`, `forfeited` or `unfinished`.
    """

    score_before: tuple[int, int]
    winner: int | None
    points: int
    ending: str
    position: _native.Position
    comment: str
    turns: tuple[Turn, ...]


class Match:
    """A match or money session, from the text of a match file or SGF. Player 0 has the left column."""

    players: tuple[str, str]
    """The names: left, then right."""
    length: int
    """The points needed to win, or 0 for money play."""
    tags: dict[str, str]
    """The file's other names and values."""
    warnings: list[str]
    """What was wrong in the file but did not stop it being read, such as illegal plays, each with its line."""
    score: tuple[int, int]
    """The score after the last game."""
    winner: int | None
    """Who has won the match, if anyone."""

    def __init__(self, text: str) -> None:
        self._text, self._record = text, _native.MatchRecord(text)
        self.players, self.length, tags, self.warnings = self._record.header()
        self.tags = dict(tags)
        self.score, self.winner = self._record.result()

    @cached_property
    def games(self) -> tuple[Game, ...]:
        """The games in order."""
        return tuple(
            Game(*game[:6], tuple(Turn(*turn) for turn in game[6]))
            for game in self._record.games()
        )

    def to_mat(self) -> str:
        """The text of a Jellyfish-style match file."""
        return self._record.to_mat()

    def to_sgf(self) -> str:
        """The text of an SGF file for GNU Backgammon."""
        return self._record.to_sgf()

    def save(self, path: Path) -> None:
        """Writes SGF if the name ends in `.sgf`, and otherwise a match file, replacing it in one step."""
        _native.write_text(
            path,
            self.to_sgf()
            if os.fspath(path).lower().endswith(".sgf")
            else self.to_mat(),
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Match) and self.to_sgf() == other.to_sgf()

    def __hash__(self) -> int:
        return hash(self.to_sgf())

    def __reduce__(self) -> tuple[Any, ...]:
        return Match, (self._text,)

    def __repr__(self) -> str:
        return f"<Match {self.players!r}, length {self.length}, score {self.score}>"


def read_match(path: Path) -> Match:
    """Reads a match file or SGF of up to 64 MB, telling the format and encoding from its content."""
    return parse_file(path, Match)


@dataclass(frozen=True)
class Performance:
    """How one player did.

    `error_rate` is thousandths of equity lost for each of `decisions`, and `performance_rating` is half that. Forced
    plays and obvious no-doubles are not decisions. An error loses 0.02 and a blunder 0.08.
    """

    name: str
    decisions: int
    errors: int
    blunders: int
    checker_loss: float
    cube_loss: float
    error_rate: float
    performance_rating: float
    luck: float


class Review(Report):
    """Every decision of a match, judged. `str(review)` is a summary, and a notebook shows the HTML report."""

    @property
    def players(self) -> tuple[Performance, ...]:
        """Both players' totals."""
        return tuple(
            Performance(**player) for player in json.loads(self._json)["players"]
        )
