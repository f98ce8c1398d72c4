"""Game records in the style of PGN."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from oihan import _native
from oihan._common import Path, parse_file
from oihan.baso._board import Board


@dataclass
class Record:
    """One game with its tags and comments. `str(record)` is its text.

    `comments` are keyed by the number of plies played before them. `result` is `1-0`, `0-1`, `1/2-1/2` or `*`; when the
    board has an outcome, that is written instead.
    """

    board: Board
    tags: dict[str, str] = field(default_factory=dict)
    comments: dict[int, str] = field(default_factory=dict)
    result: str = "*"

    @staticmethod
    def parse_all(text: str) -> "list[Record]":
        """Every game in a text."""
        games = _native.read_games(text)
        return [
            Record(Board._wrap(board), dict(tags), comments, result)
            for board, tags, comments, result in games
        ]

    def __str__(self) -> str:
        return _native.write_game(
            self.board._board, list(self.tags.items()), self.comments, self.result
        )


def read_games(path: Path) -> list[Record]:
    """Every game in a file of up to 64 MB."""
    return parse_file(path, Record.parse_all)


def write_games(path: Path, records: Iterable[Record]) -> None:
    """Writes games to a file, replacing it in one step."""
    _native.write_text(path, "\n".join(map(str, records)))
