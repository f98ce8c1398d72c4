"""Match records."""

import os
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from oihan import _native
from oihan._arguments import Path
from oihan._native import Play, Position
from oihan.backgammon._values import Probabilities
from oihan.errors import InvalidFileError


@dataclass(frozen=True)
class XgPlay(Probabilities):
    """A play as eXtreme Gammon valued it, for the player who makes it."""

    play: Play
    """The play."""
    equity: float
    """Its cubeful, normalised equity."""
    level: str
    """In XG's own words, such as `3-ply` or `XG Roller+`. Its 1-ply is our 0-ply."""


@dataclass(frozen=True)
class XgCube(Probabilities):
    """A cube decision as eXtreme Gammon valued it, for the player who may double."""

    no_double: float
    """The equity if the player rolls."""
    double_take: float
    """The equity if a double is taken."""
    double_pass: float
    """The equity if it is passed."""
    level: str
    """As for `XgPlay`."""


@dataclass(frozen=True)
class Turn:
    """One action of a game."""

    player: int
    """Who acted: 0 or 1."""
    position: Position
    """The position before the action."""
    action: str
    """One of `play`, `illegal play`, `double`, `take`, `pass`, `beaver` and `raccoon`.

    It is `roll` for dice that were never played.
    """
    play: Play | None
    """The play, if it was legal."""
    fault: str | None
    """What was wrong with an illegal play."""
    line: int
    """Where it stands in the file."""
    comment: str
    """What the file says about it."""
    xg_plays: tuple[XgPlay, ...] = field(default=(), repr=False)
    """The plays in an `.xg` file's own analysis, its choice first."""
    xg_cube: XgCube | None = field(default=None, repr=False)
    """Its cube decision before the roll, or that of a double and its answer."""


@dataclass(frozen=True)
class Game:
    """One game of a match."""

    score_before: tuple[int, int]
    """The scores of players 0 and 1 at its start."""
    winner: int | None
    """0 or 1, or `None` if it is unfinished."""
    points: int
    """What the winner scored."""
    ending: str
    """One of `borne off`, `passed`, `resigned`, `forfeited` and `unfinished`."""
    position: Position
    """The last position."""
    comment: str
    """What the file says about it."""
    turns: tuple[Turn, ...]
    """Everything that the players did, in order."""


class Match:
    """A match or money session, from the text or the bytes of a file.

    Player 0 is the one in a match file's left column.

    >>> match = bg.read_match("club.mat")
    >>> match.players, match.length
    (('Ann', 'José'), 5)
    >>> [game.ending for game in match.games]
    ['resigned', 'passed', 'unfinished']
    """

    players: tuple[str, str]
    """The names of players 0 and 1."""
    length: int
    """The points needed to win, or 0 for money play."""
    tags: dict[str, str]
    """The file's other names and values."""
    warnings: list[str]
    """What was wrong in the file but did not stop it being read, each with its line."""
    score: tuple[int, int]
    """The score after the last game."""
    winner: int | None
    """Who has won the match, if anyone."""

    def __init__(self, text: str | bytes) -> None:
        self._text = text
        if isinstance(text, bytes):
            self._record = _native.MatchRecord.from_bytes(text)
        else:
            self._record = _native.MatchRecord(text)

        self.players = self._record.players()
        self.length = self._record.length()
        self.tags = dict(self._record.tags())
        self.warnings = self._record.warnings()
        self.score = self._record.score()
        self.winner = self._record.winner()

    @cached_property
    def games(self) -> tuple[Game, ...]:
        """The games in order."""
        return self._record.games()

    def to_mat(self) -> str:
        """The text of a Jellyfish-style match file."""
        return self._record.to_mat()

    def to_sgf(self) -> str:
        """The text of an SGF file for GNU Backgammon."""
        return self._record.to_sgf()

    def save(self, path: Path) -> None:
        """Writes SGF if the name ends in `.sgf`, and otherwise a match file.

        The file is replaced in one step. A name that ends in `.xg` is refused.
        """
        self._record.save(path)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Match) and self.to_sgf() == other.to_sgf()

    def __hash__(self) -> int:
        return hash(self.to_sgf())

    def __reduce__(self) -> tuple[Any, ...]:
        return Match, (self._text,)

    def __repr__(self) -> str:
        return f"<Match {self.players!r}, length {self.length}, score {self.score}>"


def read_match(path: Path) -> Match:
    """Reads a match file, SGF or eXtreme Gammon's `.xg`, of up to 64 MB.

    The format and the encoding are told from what the file holds.

    >>> bg.read_match("club.mat")
    <Match ('Ann', 'José'), length 5, score (3, 0)>
    """
    data = _native.read_bytes(path)
    try:
        return Match(data)
    except InvalidFileError as error:
        raise InvalidFileError(f"{os.fspath(path)}: {error}") from None
