"""bgsage as a cubeless money player of oihan's positions."""

from collections.abc import Sequence

import bgsage
from oihan import backgammon as bg

BAR = 25


def _as_list(own: Sequence[int], other: Sequence[int]) -> tuple[int, ...]:
    """A board as bgsage has it: the opponent's bar, the points, then the own bar."""
    points = (own[point] - other[BAR - point] for point in range(1, BAR))
    return (other[BAR], *points, own[BAR])


def _after(position: bg.Position, play: bg.Play) -> tuple[int, ...]:
    """The board that a play leaves, as its player sees it."""
    other, own = position.after(play).checkers
    return _as_list(own, other)


class Bgsage:
    """bgsage on one thread. It counts plies from 1, so its `3ply` is our 2-ply."""

    def __init__(self, level: str) -> None:
        self._analyser = bgsage.BgBotAnalyzer(
            eval_level=level, cubeful=False, parallel_threads=1
        )

    def rank(self, position: bg.Position) -> list[bg.Play]:
        """The plays of the position's dice, best first."""
        assert position.dice is not None

        by_result = {_after(position, play): play for play in position.legal_plays()}
        board = list(_as_list(*position.checkers))
        analysis = self._analyser.checker_play(board, *position.dice, jacoby=False)
        return [by_result[tuple(move.board)] for move in analysis.moves]

    def compare(self, position: bg.Position, plays: list[bg.Play]) -> list[bg.Play]:
        """These plays alone, best first."""

        def equity(play: bg.Play) -> float:
            board = list(_after(position, play))
            analysis = self._analyser.post_move_analytics(board, jacoby=False)
            return float(analysis.cubeless_equity)

        return sorted(plays, key=equity, reverse=True)
