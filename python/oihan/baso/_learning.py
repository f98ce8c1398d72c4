"""Training an evaluator of one's own, and searching with it."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from oihan import _native
from oihan._arguments import as_list, wrong_type
from oihan.baso._board import Board, native_board
from oihan.baso._values import WIN
from oihan.errors import InvalidOptionError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Evaluator = Callable[[Board], float]

# Planes, ranks and files.
_SHAPE = (10, 8, 8)


def piece_planes(boards: Iterable[Board | str]) -> NDArray[np.float32]:
    """The boards as an array of ones and zeros, indexed by board, plane, rank and file.

    The side to move sees the board. Its pawns, squirrels, rabbits, wolves and bears are
    planes 0 to 4, its opponent's are 5 to 9, and rank 0 is its own first rank.

    >>> planes = baso.piece_planes([baso.Board()])
    >>> planes.shape, int(planes[0, 0, 1].sum())
    ((1, 10, 8, 8), 8)
    """
    import numpy as np

    natives = [native_board(board) for board in as_list(boards, "boards")]
    data = np.frombuffer(_native.piece_planes(natives), dtype=np.uint8)
    return data.reshape(-1, *_SHAPE).astype(np.float32)


def native_evaluator(evaluator: Evaluator) -> Callable[[Board], int]:
    """The evaluator, with its answers checked and rounded."""
    if not callable(evaluator):
        raise wrong_type("evaluator", "callable", evaluator)

    def evaluate(board: Board) -> int:
        answer = evaluator(board)
        if not hasattr(answer, "__float__"):
            raise wrong_type("the evaluator's answer", "a number", answer)

        # Limited before it is converted, since an integer may be too large for a float.
        score = float(min(max(answer, -WIN), WIN))
        if math.isnan(score):
            raise InvalidOptionError(f"the evaluator gave {answer} for {board.fen}")
        return round(score)

    return evaluate
