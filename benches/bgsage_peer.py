"""bgsage as a cubeless money player of oihan's positions."""

from collections.abc import Sequence

import bgsage
from oihan import backgammon as bg

BAR = 25


def _as_list(own: Sequence[int], other: Sequence[int]) -> tuple[int, ...]:
    """A board as bgsage has it: the opponent's bar, the points, then the own bar."""
    points = (own[point] - other[BAR - point] for point in range(1, BAR))
    return (other[BAR], *points, own[BAR])


class Bgsage:
    """bgsage on one thread. It counts plies from 1, so its `3ply` is our 2-ply."""

    def __init__(self, level: str) -> None:
        self._analyser = bgsage.BgBotAnalyzer(
            eval_level=level, cubeful=False, parallel_threads=1
        )

    def rank(self, position: bg.Position) -> list[bg.Play]:
        """The plays of the position's dice, best first."""
        assert position.dice is not None

        by_result = {}
        for play in position.legal_plays():
            other, own = position.after(play).checkers
            by_result[_as_list(own, other)] = play

        board = list(_as_list(*position.checkers))
        analysis = self._analyser.checker_play(board, *position.dice, jacoby=False)
        return [by_result[tuple(move.board)] for move in analysis.moves]
