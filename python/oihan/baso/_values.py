"""The Baso Xake engine's answers."""

from dataclasses import dataclass, field

from oihan import _native
from oihan._native import Move
from oihan._review import Report

WIN = _native.WIN
"""A forced win in `n` plies scores `WIN - n`, and a forced loss `n - WIN`."""


@dataclass(frozen=True)
class Line:
    """A move with its score and the play expected to follow."""

    move: Move
    """The first move of `pv`."""
    score: int
    """For the side to move. 100 is an expected score of about 60%. See `WIN` too."""
    pv: tuple[Move, ...]
    """The principal variation: the best moves of both sides, as far as was seen."""
    depth: int
    """The plies searched. A ply is one move by one side."""
    nodes: int
    """The positions that the whole search visited."""
    wdl: tuple[float, float, float]
    """The chances of a win, a draw and a loss."""
    win_in: int | None
    """The plies to a forced win, if one was found."""
    loss_in: int | None
    """The plies to a forced loss, if one was found."""
    time: float = field(compare=False)
    """The seconds that the whole search took."""


@dataclass(frozen=True)
class Proof:
    """Whether there is a forced win."""

    win: bool | None
    """It is `None` if a limit ended the search first."""
    pv: tuple[Move, ...]
    """A fastest win, if there is one."""


class Review(Report):
    """Every move of a game, judged.

    `str(review)` is a summary, and a notebook shows the HTML report.

    >>> board = baso.Board("7p/8/8/7S/8/8/8/P6s w", moves="h5h4 h1h4")
    >>> first = baso.Engine().review(board, nodes=5000).rows()[0]
    >>> first["played"], first["best"], first["grade"]
    ('h5h4', 'h5h8', 'blunder')
    """
