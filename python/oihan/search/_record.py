"""Records of any game."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from oihan import _native
from oihan._arguments import Path, as_list, wrong_type
from oihan.errors import InvalidFileError, InvalidOptionError
from oihan.search._any import AnyGame, Evaluate, any_game
from oihan.search._game import Game, optional, usual_start


@dataclass(frozen=True, kw_only=True)
class NativeRecord:
    """A record as the native module takes it."""

    game: AnyGame
    moves: list[Any]
    tags: list[tuple[str, str]]
    comments: list[tuple[int, str]]
    result: str


@dataclass
class Record:
    """One game with its tags and comments. `str(record)` is its text.

    The text names the game by its `name`, or else by its class.

    >>> record = search.Record(nim, 10, [2, 3], tags={"First": "Ane"})
    >>> record.save("nim.pgn")
    >>> again = search.Record.load(nim, "nim.pgn", start=10)
    >>> again.moves, again.state, again.tags
    ([2, 3], 5, {'First': 'Ane'})
    """

    game: Game
    """The rules."""
    start: Any
    """The state before the first move."""
    moves: list[Any] = field(default_factory=list)
    """The moves in order. With dice, each comes after its roll."""
    tags: dict[str, str] = field(default_factory=dict)
    """Names and values, such as `Event`. A player's name is under that side's."""
    comments: dict[int, str] = field(default_factory=dict)
    """Each comment, under the number of moves and rolls before it."""
    result: str = "*"
    """`1-0`, `0-1`, `1/2-1/2` or `*`. The result of the moves overrides it."""

    @property
    def state(self) -> Any:
        """The state after the last move."""
        return _native.last_state(native_record(self))

    @staticmethod
    def parse_all(game: Game, text: str, *, start: Any = None) -> "list[Record]":
        """Every game in a text.

        `start` is needed only if the game has no `start` of its own, and either the
        text names no position or the game has no `parse_position`.
        """
        if not isinstance(text, str):
            raise wrong_type("text", "text", text)

        start = _first_start(game, text) if start is None else start
        records = _native.parse_records(named_game(game, start), text)
        return [Record(game, **fields) for fields in records]

    @staticmethod
    def parse(game: Game, text: str, *, start: Any = None) -> "Record":
        """The one game in a text.

        >>> search.Record.parse(games.Ur(), "1. 2: 0-2 3: 0-3").moves
        [2, '0-2', 3, '0-3']
        """
        return _only(Record.parse_all(game, text, start=start), "the text")

    @staticmethod
    def load_all(game: Game, path: Path, *, start: Any = None) -> "list[Record]":
        """Every game in a file of up to 64 MB and a million moves."""
        text = _native.read_record_text(path)
        try:
            return Record.parse_all(game, text, start=start)
        except InvalidFileError as error:
            raise InvalidFileError(f"{os.fspath(path)}: {error}") from None

    @staticmethod
    def load(game: Game, path: Path, *, start: Any = None) -> "Record":
        """The one game in a file."""
        return _only(Record.load_all(game, path, start=start), os.fspath(path))

    @staticmethod
    def save_all(records: "Iterable[Record]", path: Path) -> None:
        """Writes games to a file, replacing it in one step."""
        natives = map(native_record, as_list(records, "records"))
        _native.write_text(path, "\n".join(map(_native.write_record, natives)))

    def save(self, path: Path) -> None:
        """Writes this game to a file, replacing it in one step."""
        Record.save_all([self], path)

    def __str__(self) -> str:
        return _native.write_record(native_record(self))


def named_game(game: Game, start: Any, evaluator: Evaluate | None = None) -> AnyGame:
    """The game under the name that its records have."""
    name = getattr(game, "name", None)
    return any_game(game, start, name if isinstance(name, str) else None, evaluator)


def native_record(record: Record, evaluator: Evaluate | None = None) -> NativeRecord:
    """The record's fields, once their types are checked."""
    if not isinstance(record, Record):
        raise wrong_type("record", "a Record", record)
    for name in ("tags", "comments"):
        if not isinstance(getattr(record, name), dict):
            raise wrong_type(name, "a dict", getattr(record, name))

    return NativeRecord(
        game=named_game(record.game, record.start, evaluator),
        moves=as_list(record.moves, "moves"),
        tags=list(record.tags.items()),
        comments=list(record.comments.items()),
        result=record.result,
    )


def _first_start(game: Game, text: str) -> Any:
    start = usual_start(game)
    if start is not None:
        return start

    tag = _native.first_position(text)
    parse = optional(game, "parse_position")
    if tag is None or parse is None:
        raise InvalidOptionError("invalid option: give the start of the game")

    line, position = tag
    try:
        return parse(position)
    except Exception as error:
        raise InvalidFileError(f"line {line}: invalid position: {error}") from error


def _only(records: list[Record], source: str) -> Record:
    if len(records) != 1:
        raise InvalidFileError(f"{source} has {len(records)} games, not one")
    return records[0]
