"""A game of Baso Xake."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum
from typing import Any, overload

from oihan import _native
from oihan._arguments import Progress, wrong_type
from oihan._native import Controls, Move, Stop
from oihan.baso._variant import Variant, native_variant
from oihan.errors import IllegalMoveError

_USUAL_REPETITIONS = 3
_USUAL_QUIET_PLIES = 100


class Colour(str, Enum):
    """A player. It equals its value, `white` or `black`."""

    WHITE = "white"
    BLACK = "black"

    def __str__(self) -> str:
        return self.value


@dataclass(frozen=True)
class Outcome:
    """How a game ended."""

    winner: Colour | None
    """It is `None` for a draw."""
    reason: str
    """One of `no pawns`, `no moves`, `repetition` and `quiet plies`."""
    result: str
    """One of `1-0`, `0-1` and `1/2-1/2`."""


def _as_move(move: Move | str) -> Move:
    if isinstance(move, Move):
        return move
    if isinstance(move, str):
        return Move(move)
    raise wrong_type("a move", "a Move or its text", move)


def _as_moves(moves: Iterable[Move | str]) -> list[Move]:
    if isinstance(moves, str):
        moves = moves.split()
    return [_as_move(move) for move in moves]


class Board:
    """A game: a starting position, the moves since, and the draw rules.

    `fen` is a position in the notation that chess uses; by default it is the start.
    `variant` is a `Variant` or its text; by default it is the usual game. The game is
    drawn when a position has occurred `repetitions` times, or after `quiet_plies` with
    no capture or promotion. `None` switches either rule off.

    Boards are equal when all of this is. A board draws itself in notebooks.

    >>> board = baso.Board(moves="e2e3 d7d6")
    >>> board.turn, len(board.moves)
    (<Colour.WHITE: 'white'>, 2)
    >>> board.push("e3e4")
    >>> board.pieces["e4"]
    'P'
    >>> board.pop()
    Move('e3e4')
    """

    def __init__(
        self,
        fen: str | None = None,
        *,
        variant: Variant | str | None = None,
        moves: Iterable[Move | str] = (),
        repetitions: int | None = _USUAL_REPETITIONS,
        quiet_plies: int | None = _USUAL_QUIET_PLIES,
    ) -> None:
        self._board = _native.BasoBoard(
            fen,
            variant=native_variant(variant),
            repetitions=repetitions,
            quiet_plies=quiet_plies,
        )
        for move in _as_moves(moves):
            self._board.push(move)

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
        return self._board.start_fen()

    @property
    def variant(self) -> Variant:
        """The board's size, the armies and their powers."""
        return Variant._wrap(self._board.variant())

    @property
    def turn(self) -> Colour:
        """The side to move."""
        return self._board.turn()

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
        return self._board.pieces()

    @property
    def outcome(self) -> Outcome | None:
        """The result, or `None` while play goes on."""
        return self._board.outcome()

    def push(self, move: Move | str) -> None:
        """Plays a move, or raises an error that says why it cannot be played."""
        self._board.push(_as_move(move))

    def pop(self) -> Move:
        """Takes back the last move and returns it."""
        move = self._board.pop()
        if move is None:
            raise IllegalMoveError("there is no move to take back")
        return move

    @overload
    def perft(self, depth: int, *, progress: Progress | None = None) -> int: ...

    @overload
    def perft(
        self, depth: int, *, progress: Progress | None = None, stop: Stop | None
    ) -> int | None: ...

    def perft(
        self, depth: int, *, progress: Progress | None = None, stop: Stop | None = None
    ) -> int | None:
        """The number of move sequences of this many plies, ignoring the draw rules.

        The depth is at most 12. `progress` gets the first moves done and their total.
        If stopped, the count is `None`.

        >>> baso.Board().perft(4)
        11664
        """
        return self._board.perft(depth, Controls(progress, stop))

    def copy(self) -> "Board":
        """An independent board with the same history."""
        return self._wrap(self._board.copy())

    __copy__ = copy

    def svg(self, moves: Iterable[Move | str] | None = None) -> str:
        """A picture as SVG, with an arrow for each of `moves`, or for the last move."""
        arrows = self.moves[-1:] if moves is None else _as_moves(moves)
        return self._board.svg(arrows)

    def _repr_svg_(self) -> str:
        return self.svg()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Board) and self._board == other._board

    def __getstate__(self) -> dict[str, Any]:
        """The arguments that make this board again."""
        state = {
            "fen": self.start_fen,
            "moves": " ".join(map(str, self.moves)),
            "repetitions": self._board.repetitions(),
            "quiet_plies": self._board.quiet_plies(),
        }
        if self.variant.name != "usual":
            state["variant"] = str(self.variant)
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._board = Board(**state)._board

    def __str__(self) -> str:
        return self._board.diagram()

    def __repr__(self) -> str:
        state = self.__getstate__()
        usual = Board().__getstate__()

        arguments = [repr(state.pop("fen"))]
        for name, value in state.items():
            if value != usual.get(name):
                arguments.append(f"{name}={value!r}")
        return f"Board({', '.join(arguments)})"


def native_board(
    board: Board | str, variant: Variant | str | None = None
) -> _native.BasoBoard:
    """What the native module takes for a `Board`, or for a FEN of the variant."""
    if isinstance(board, Board):
        return board._board
    if isinstance(board, str):
        return Board(board, variant=variant)._board
    raise wrong_type("a board", "a Board or a FEN", board)
