"""The Baso Xake engine."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Literal

from oihan import _native
from oihan._arguments import Path, Progress, as_list, weakly
from oihan._native import Controls, Limits, Move, Stop
from oihan.baso._board import Board, native_board
from oihan.baso._learning import Evaluator, native_evaluator
from oihan.baso._record import Record, read_games, record_text
from oihan.baso._values import Line, Proof, Review
from oihan.baso._weights import Weights
from oihan.errors import InvalidOptionError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

# What a search takes when nothing else would end it.
_USUAL_SECONDS = 1.0


def _is_unlimited(*limits: object) -> bool:
    return all(limit is None for limit in limits)


def _only_game_in(path: Path) -> Record:
    games = read_games(path)
    if len(games) != 1:
        raise InvalidOptionError(
            f"{os.fspath(path)} has {len(games)} games; review each of read_games(path)"
        )
    return games[0]


class Engine:
    """Analyses and plays Baso Xake, given a `Board` or a FEN.

    A search ends at the first of its limits: `time` in seconds, `depth` in plies,
    `nodes` or a `stop`. With none of them it takes a second.

    `table_mb` is the size of the table of positions already searched. `weights` are
    those that `learn` gave for a variant, or a file of weights, or its bytes. Without
    them it plays every variant, by a guess from the rules where it has no network.
    Several threads may use one engine at once.

    `evaluator` is a function of your own that scores a `Board` for the side to move,
    at about 100 for a pawn. It gets the position alone, without the moves before it.

    >>> engine = baso.Engine()
    >>> board = baso.Board("7p/8/8/8/8/6S1/8/P7 w")
    >>> while board.outcome is None:
    ...     board.push(engine.play(board, nodes=10_000))
    >>> board.outcome.result
    '1-0'
    """

    def __init__(
        self,
        threads: int = 1,
        *,
        table_mb: int = 16,
        evaluation: Literal["network", "handmade"] = "network",
        weights: Weights | Path | bytes | None = None,
        evaluator: Evaluator | None = None,
    ) -> None:
        if evaluation not in ("network", "handmade"):
            raise InvalidOptionError(
                f"invalid option: evaluation is network or handmade, not {evaluation!r}"
            )
        if evaluation != "network" and weights is not None:
            raise InvalidOptionError("invalid option: only the network takes weights")
        if evaluator is not None and (evaluation != "network" or weights is not None):
            raise InvalidOptionError(
                "invalid option: an evaluator takes the place of evaluation and weights"
            )

        self._threads = threads
        self._table_mb = table_mb
        self._evaluation = evaluation
        self._has_own_weights = weights is not None
        self._evaluator = evaluator
        self._evaluate = None if evaluator is None else native_evaluator(evaluator)
        self._engine = _native.BasoEngine(
            threads=threads,
            table_mb=table_mb,
            handmade=evaluation == "handmade",
            weights=bytes(weights) if isinstance(weights, Weights) else weights,
            evaluator=weakly(self._evaluate),
        )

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
        """The best `multipv` lines, best first. `progress` gets them after each depth.

        On one thread and without `time`, the same question always gets the same answer.

        >>> [best] = baso.Engine().analyse("7p/8/8/8/8/6S1/8/P7 w", depth=6)
        >>> best.win_in
        3
        """
        if _is_unlimited(time, depth, nodes, stop):
            time = _USUAL_SECONDS

        limits = Limits(time=time, depth=depth, nodes=nodes)
        controls = Controls(progress, stop)
        return self._engine.analyse(
            native_board(board), limits, controls, multipv=multipv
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
        progress: Callable[[list[Line]], object] | None = None,
        stop: Stop | None = None,
    ) -> Move:
        """A move, building on the searches of the game's earlier moves.

        `clock` is the seconds left for the game, and `increment` is added to it after
        each move. `level` runs from 1, for beginners, to 10, and `seed` decides among
        the weaker levels' choices. `progress` gets the lines after each depth.

        >>> str(baso.Engine().play("7p/8/8/7S/8/8/8/P7 w", nodes=1000))
        'h5h8'
        """
        if _is_unlimited(time, depth, nodes, clock, level, stop):
            time = _USUAL_SECONDS

        limits = Limits(
            time=time, depth=depth, nodes=nodes, clock=clock, increment=increment
        )
        controls = Controls(progress, stop)
        return self._engine.play(
            native_board(board), limits, controls, level=level, seed=seed
        )

    def prove(
        self,
        board: Board | str,
        moves: int,
        *,
        time: float | None = None,
        nodes: int | None = None,
        progress: Progress | None = None,
        stop: Stop | None = None,
    ) -> Proof:
        """Whether the side to move can force a win within `moves` of its own moves.

        Nothing is pruned, so the answer is exact. `progress` gets the moves searched so
        far, and `moves`.

        >>> engine = baso.Engine()
        >>> [engine.prove("7p/8/8/8/8/6S1/8/P7 w", moves).win for moves in (1, 2)]
        [False, True]
        """
        limits = Limits(time=time, nodes=nodes)
        controls = Controls(progress, stop)
        return self._engine.prove(native_board(board), limits, controls, moves=moves)

    def evaluate(self, board: Board | str) -> int:
        """The score for the side to move, with no search."""
        return self._engine.evaluate(native_board(board))

    def evaluate_many(
        self,
        boards: Iterable[Board | str],
        *,
        progress: Progress | None = None,
        stop: Stop | None = None,
    ) -> NDArray[np.int32]:
        """`evaluate` for each board. If stopped, the array ends early."""
        # NumPy takes longer to import than the whole of this package.
        import numpy as np

        natives = [native_board(board) for board in as_list(boards, "boards")]
        scores = self._engine.evaluate_many(natives, Controls(progress, stop))
        return np.array(scores, dtype=np.int32)

    def review(
        self,
        game: Record | Board | Path,
        *,
        nodes: int = 300_000,
        progress: Progress | None = None,
        stop: Stop | None = None,
    ) -> Review:
        """Judges each move with a search of `nodes`.

        `game` may be a file that holds one game. `progress` gets the moves done and
        their total.
        """
        if isinstance(game, str | os.PathLike):
            game = _only_game_in(game)

        limits = Limits(nodes=nodes)
        return self._engine.review(record_text(game), limits, Controls(progress, stop))

    def clear(self) -> None:
        """Forgets earlier searches, as before a new game."""
        self._engine.clear()

    def __getstate__(self) -> dict[str, Any]:
        return {
            "threads": self._threads,
            "table_mb": self._table_mb,
            "handmade": self._evaluation == "handmade",
            # The bytes, since another machine may not have the file.
            "weights": self._engine.weights() if self._has_own_weights else None,
            "evaluator": self._evaluator,
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        Engine.__init__(
            self,
            state["threads"],
            table_mb=state["table_mb"],
            evaluation="handmade" if state["handmade"] else "network",
            weights=state["weights"],
            evaluator=state.get("evaluator"),
        )

    def __repr__(self) -> str:
        return f"Engine(threads={self._threads})"
