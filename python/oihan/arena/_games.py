"""The games that the arena plays."""

import os
from collections.abc import Sequence
from dataclasses import dataclass

from oihan import _native
from oihan._arguments import Path, as_list
from oihan.arena._referee import Referee
from oihan.baso._board import Board, native_board
from oihan.baso._variant import Variant, native_variant

NativePlayers = Sequence[str | _native.Callable]


@dataclass(frozen=True, kw_only=True)
class BasoXake:
    """Baso Xake, with each opening played from both sides.

    Give at most one of `time`, `nodes`, `depth` and `clock`.
    """

    variant: Variant | str | None = None
    """A `baso.Variant` or its text. By default it is the usual game."""
    time: float | None = None
    """The seconds for each move. With no limit given, it is 0.05."""
    nodes: int | None = None
    """The positions searched for each move."""
    depth: int | None = None
    """The plies searched for each move."""
    clock: float | None = None
    """Each player's seconds for the whole game."""
    increment: float = 0.0
    """The seconds added to the clock after each move."""
    openings: Path | Sequence[Board | str] | None = None
    """Where games start: a file of positions, or boards or FENs."""
    random_plies: int | None = None
    """The random moves made first: by default 8, or none with `openings`."""
    adjudication: str | None = None
    """When a game is ended early, such as `"win=600,draw=10,max_plies=400"`.

    That is a win once both players' scores put one side 600 ahead, a draw once they
    stay within 10 of level, and a draw after 400 plies. By default it never is.
    """

    def _tournament(
        self, players: NativePlayers, plan: _native.Plan
    ) -> _native.Tournament:
        thinking = _native.Limits(
            time=self.time,
            depth=self.depth,
            nodes=self.nodes,
            clock=self.clock,
            increment=self.increment,
        )
        return _native.baso_tournament(
            players,
            plan,
            variant=native_variant(self.variant),
            thinking=thinking,
            openings=self._native_openings(),
            random_plies=self.random_plies,
            adjudication=self.adjudication,
        )

    def _native_openings(self) -> Path | list[_native.BasoBoard] | None:
        if self.openings is None or isinstance(self.openings, str | os.PathLike):
            return self.openings
        starts = as_list(self.openings, "openings")
        return [native_board(start, self.variant) for start in starts]


@dataclass(frozen=True, kw_only=True)
class Backgammon:
    """Backgammon, with each sequence of dice played from both sides."""

    length: int = 0
    """The points needed to win a match, or 0 for money games."""
    cube: bool = True
    """Whether the doubling cube is used."""
    jacoby: bool = False
    """Whether a gammon counts only once the cube has been turned, for money."""
    beavers: bool = False
    """Whether a player who is doubled may redouble at once and keep the cube."""
    luck_adjusted: bool = True
    """Whether the luck of the dice is measured, for narrower intervals."""

    def _tournament(
        self, players: NativePlayers, plan: _native.Plan
    ) -> _native.Tournament:
        return _native.backgammon_tournament(
            players,
            plan,
            length=self.length,
            cube=self.cube,
            jacoby=self.jacoby,
            beavers=self.beavers,
            luck_adjusted=self.luck_adjusted,
        )


AnyGame = BasoXake | Backgammon | Referee
