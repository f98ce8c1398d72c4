"""A game of Baso Xake."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum
from typing import Any

from oihan import _native
from oihan._native import Move
from oihan.errors import IllegalMoveError


class Colour(str, Enum):
    """A player. It equals its value, `white` or `black`."""

    WHITE = "white"
    BLACK = "black"

    def __str__(self) -> str:
        return self.value


_COLOURS = (Colour.WHITE, Colour.BLACK)


@dataclass(frozen=True)
class Outcome:
    """How a game ended.

    `winner` is `None` for a draw. `reason` is `no pawns`, `no moves`, `repetition` or `quiet plies`, and `result` is
    `1-0`, `0-1` or `1/2-1/2`.
    """

    winner: Colour | None
    reason: str
    result: str


def _move(move: Move | str) -> Move:
    return move if isinstance(move, Move) else Move(move)


class Board:
    """A game: a starting position, the moves since, and the draw rules. It draws itself in notebooks.

    The game is drawn at that occurrence of a position, or after that many plies with no capture or promotion; `None`
    switches a rule off. Boards are equal when all of this is.
    """

    def __init__(
        self,
        fen: str | None = None,
        *,
        moves: Iterable[Move | str] = (),
        repetitions: int | None = 3,
        quiet_plies: int | None = 100,
    ) -> None:
        self._board = _native.BasoBoard(
            fen, {"repetitions": repetitions, "quiet_plies": quiet_plies}
        )
        for move in moves.split() if isinstance(moves, str) else moves:
            self.push(move)

    @classmethod
    def _wrap(cls, native: _native.BasoBoard) -> "Board":
        board = cls.__new__(cls)
        board._board = native
        return board

    @property
    def fen(self) -> str:
        """The current position."""
        return self._board.fen()

    @property
    def start_fen(self) -> str:
        """The position before the first move."""
        return self._board.origin()[0]

    @property
    def turn(self) -> Colour:
        """The side to move."""
        return _COLOURS[self._board.turn()]

    @property
    def moves(self) -> list[Move]:
        """The moves played."""
        return self._board.moves()

    @property
    def legal_moves(self) -> list[Move]:
        """The legal moves; none once the game is over."""
        return self._board.legal_moves()

    @property
    def pieces(self) -> dict[str, str]:
        """The FEN letter on each occupied square, such as `{"a1": "S"}`."""
        return dict(self._board.pieces())

    @property
    def outcome(self) -> Outcome | None:
        """The result, or `None` while play goes on."""
        raw = self._board.outcome()
        return raw and Outcome(
            None if raw[0] is None else _COLOURS[raw[0]], raw[1], raw[2]
        )

    def push(self, move: Move | str) -> None:
        """Plays a move, or raises an error that says why it cannot be played."""
        self._board.push(_move(move))

    def pop(self) -> Move:
        """Takes back the last move and returns it."""
        move = self._board.pop()
        if move is None:
            raise IllegalMoveError("there is no move to take back")
        return move

    def perft(self, depth: int) -> int:
        """The number of move sequences of this many plies, up to 12, ignoring the draw rules."""
        return self._board.perft({"depth": depth})

    def copy(self) -> "Board":
        """An independent board with the same history."""
        return self._wrap(self._board.copy())

    __copy__ = copy

    def svg(self, moves: Iterable[Move | str] | None = None) -> str:
        """A picture as SVG, with an arrow for each of `moves`; by default the last move."""
        return self._board.svg(
            self.moves[-1:] if moves is None else [_move(move) for move in moves]
        )

    def _repr_svg_(self) -> str:
        return self.svg()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Board) and self._board == other._board

    def __getstate__(self) -> dict[str, Any]:
        fen, repetitions, quiet_plies = self._board.origin()
        return {
            "fen": fen,
            "moves": " ".join(map(str, self.moves)),
            "repetitions": repetitions,
            "quiet_plies": quiet_plies,
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._board = Board(**state)._board

    def __str__(self) -> str:
        return self._board.diagram()

    def __repr__(self) -> str:
        state, usual = (
            self.__getstate__(),
            {"moves": "", "repetitions": 3, "quiet_plies": 100},
        )
        options = "".join(
            f", {name}={state[name]!r}" for name in usual if state[name] != usual[name]
        )
        return f"Board({state['fen']!r}{options})"
