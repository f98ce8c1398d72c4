"""Game records in the style of chess's PGN."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from oihan import _native
from oihan._arguments import Path, as_list, wrong_type
from oihan.baso._board import Board, native_board


@dataclass
class Record:
    """One game with its tags and comments. `str(record)` is its text.

    >>> record = baso.Record(baso.Board(moves="e2e3"), tags={"White": "Ane"})
    >>> [again] = baso.Record.parse_all(str(record))
    >>> again.tags["White"], again.board.moves
    ('Ane', [Move('e2e3')])
    """

    board: Board
    """The game with all its moves."""
    tags: dict[str, str] = field(default_factory=dict)
    """Names and values, such as `White` and `Event`."""
    comments: dict[int, str] = field(default_factory=dict)
    """Each comment, under the number of plies played before it."""
    result: str = "*"
    """`1-0`, `0-1`, `1/2-1/2` or `*`. A finished board's own result overrides it."""

    @staticmethod
    def parse_all(text: str) -> "list[Record]":
        """Every game in a text."""
        return _native.parse_games(text)

    def __str__(self) -> str:
        return _native.write_game(
            native_board(self.board),
            tags=list(self.tags.items()),
            comments=list(self.comments.items()),
            result=self.result,
        )


def record_text(game: Record | Board | str) -> str:
    """A game as it is written in a file. A text is taken to be that already."""
    if isinstance(game, Board):
        game = Record(game)
    if isinstance(game, Record | str):
        return str(game)
    raise wrong_type("a game", "a Record or a Board", game)


def read_games(path: Path) -> list[Record]:
    """Every game in a file of up to 64 MB.

    >>> baso.write_games("games.pgn", [baso.Record(baso.Board(moves="e2e3"))])
    >>> [record.board.moves for record in baso.read_games("games.pgn")]
    [[Move('e2e3')]]
    """
    return _native.read_games(path)


def write_games(path: Path, records: Iterable[Record | Board]) -> None:
    """Writes games to a file, replacing it in one step."""
    texts = [record_text(record) for record in as_list(records, "records")]
    _native.write_text(path, "\n".join(texts))
