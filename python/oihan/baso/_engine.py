"""The Baso Xake engine."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from oihan import _native
from oihan._common import Path, Progress, adapted, counted
from oihan._native import Move, Stop
from oihan._review import Report
from oihan.baso._board import Board
from oihan.baso._record import Record
from oihan.errors import InvalidOptionError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

WIN = 1_000_000
"""A forced win in `n` plies scores `WIN - n`, and a forced loss the negative of that."""


@dataclass(frozen=True)
class Line:
    """A move with its score and the play expected to follow.

    `score` is for the side to move, and 100 means an expected score of about 60%. See `WIN` for forced results, whose
    distance in plies is `win_in` or `loss_in`. `wdl` is the chances of a win, a draw and a loss. `nodes` and `time` are
    the whole search's.
    """

    move: Move
    score: int
    pv: tuple[Move, ...]
    depth: int
    nodes: int
    wdl: tuple[float, float, float]
    win_in: int | None
    loss_in: int | None
    time: float = field(compare=False)


@dataclass(frozen=True)
class Proof:
    """Whether there is a forced win: `win` is `None` if a limit ended the search first. `pv` is a fastest win."""

    win: bool | None
    pv: tuple[Move, ...]


class Review(Report):
    """Every move of a game, judged. `str(review)` is a summary, and a notebook shows the HTML report."""


def _lines(raw: list[_native._LineValues]) -> list[Line]:
    lines = []
    for pv, estimate, win_in, loss_in, wdl, depth, nodes, time in raw:
        score = (
            WIN - win_in
            if win_in is not None
            else loss_in - WIN
            if loss_in is not None
            else estimate or 0
        )
        lines.append(
            Line(pv[0], score, tuple(pv), depth, nodes, wdl, win_in, loss_in, time)
        )
    return lines


def _board(board: Board | str) -> _native.BasoBoard:
    return (board if isinstance(board, Board) else Board(board))._board


def _limits(**limits: object) -> dict[str, object]:
    return (
        limits if any(value is not None for value in limits.values()) else {"time": 1.0}
    )


class Engine:
    """Analyses and plays Baso Xake, given a `Board` or a FEN.

    A search ends at the first of its limits: `time` in seconds, `depth`, `nodes` or a `stop`. With none it takes a
    second. `weights` is a file from the trainer, or its bytes.
    """

    def __init__(
        self,
        threads: int = 1,
        *,
        table_mb: int = 16,
        evaluation: Literal["network", "handmade"] = "network",
        weights: Path | bytes | None = None,
    ) -> None:
        if evaluation != "network" and (
            evaluation != "handmade" or weights is not None
        ):
            raise InvalidOptionError(
                "invalid option: evaluation is network or handmade, and only the network takes weights"
            )
        self.__setstate__(
            {
                "threads": threads,
                "table_mb": table_mb,
                "handmade": evaluation == "handmade",
                "weights": weights,
            }
        )

    def __getstate__(self) -> dict[str, Any]:
        # Other machines may not have the weights file.
        return {
            **self._recipe,
            "weights": None
            if self._recipe["weights"] is None
            else self._engine.weights(),
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._recipe, self._engine = state, _native.BasoEngine(state)

    def __repr__(self) -> str:
        return f"Engine(threads={self._recipe['threads']})"

    def analyse(
        self,
        board: Board | str,
        *,
        time: float | None = None,
        depth: int | None = None,
        nodes: int | None = None,
        multipv: int = 1,
        progress: Callable[[list[Line]], object] | None = None,
        stop: Stop | None = None,
    ) -> list[Line]:
        """The best `multipv` lines, best first. `progress` gets the lines after each depth.

        On one thread and without `time`, the same question always gets the same answer.
        """
        limits = _limits(time=time, depth=depth, nodes=nodes, stop=stop)
        return _lines(
            self._engine.analyse(
                _board(board),
                {**limits, "multipv": multipv, "progress": adapted(progress, _lines)},
            )
        )

    def play(
        self,
        board: Board | str,
        *,
        time: float | None = None,
        depth: int | None = None,
        nodes: int | None = None,
        clock: float | None = None,
        increment: float = 0.0,
        level: int | None = None,
        seed: int = 0,
        stop: Stop | None = None,
    ) -> Move:
        """A move, building on the searches of the game's earlier moves.

        `clock` is the seconds left for the game. `level` runs from 1, for beginners, to 10, and `seed` decides among
        the weaker levels' choices.
        """
        limits = _limits(
            time=time, depth=depth, nodes=nodes, clock=clock, level=level, stop=stop
        )
        return self._engine.play(
            _board(board), {**limits, "increment": increment, "seed": seed}
        )

    def prove(
        self,
        board: Board | str,
        moves: int,
        *,
        time: float | None = None,
        nodes: int | None = None,
        stop: Stop | None = None,
    ) -> Proof:
        """Whether the side to move can force a win within `moves` of its own moves. Nothing is pruned."""
        win, pv = self._engine.prove(
            _board(board), {"moves": moves, "time": time, "nodes": nodes, "stop": stop}
        )
        return Proof(win, tuple(pv))

    def evaluate(self, board: Board | str) -> int:
        """The static evaluation for the side to move, with no search."""
        return self._engine.evaluate_many([_board(board)])[0]

    def evaluate_many(self, boards: Iterable[Board | str]) -> NDArray[np.int32]:
        """`evaluate` for each board."""
        import numpy as np

        return np.array(
            self._engine.evaluate_many([_board(board) for board in boards]),
            dtype=np.int32,
        )

    def review(
        self,
        game: Record | Board,
        *,
        nodes: int = 300_000,
        progress: Progress | None = None,
        stop: Stop | None = None,
    ) -> Review:
        """Judges each move with a search of `nodes`. `progress` gets the moves done and their total."""
        text = str(game if isinstance(game, Record) else Record(game))
        return Review(
            *self._engine.review(
                text, {"nodes": nodes, "progress": counted(progress), "stop": stop}
            )
        )

    def clear(self) -> None:
        """Forgets earlier searches, as before a new game."""
        self._engine.clear()
