"""What a game may say to speed a search up."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

from oihan._arguments import wrong_type
from oihan.errors import InvalidOptionError

Method = Callable[..., Any]

_DEEPEST = 1000


@dataclass(frozen=True, kw_only=True)
class Hints:
    """The game's methods of these names. docs/search.md says what each means."""

    promise: Method | None
    noisy_moves: Method | None
    gain: Method | None
    is_threatened: Method | None
    pass_: Method | None
    move_class: Method | None
    sensible_moves: Method | None
    cutoff: Method | None
    plies_left: Method | None
    difficulty: Method | None
    may_be_stuck: Method | None


@dataclass(frozen=True, kw_only=True)
class Pruning:
    """Ways for `alphabeta` to search deeper, which can miss the best move at a depth.

    Give it as `pruning=`, or make it the game's attribute `pruning`, which the levels,
    the arena's `oihan` and reviews use too.

    >>> game = games.Breakthrough()
    >>> plain = search.alphabeta(game, game.start, 6)
    >>> pruned = search.alphabeta(game, game.start, 6, pruning=search.Pruning.all(50))
    >>> pruned.nodes < plain.nodes / 2
    True
    """

    null_move: bool = False
    """Cut a state off when even passing is good enough. It needs the game's `pass_`."""
    unverified_depth: int = 0
    """Up to this depth, no search of the real moves confirms such a cut-off."""
    reductions: bool = False
    """Search late quiet moves less deeply, and again in full if they surprise."""
    futility: float | None = None
    """Near the leaves, skip what is outside the window by this much for each ply. It is
    in the units of the evaluation, which is then compared to a thousandth of it."""
    late_moves: bool = False
    """Near the leaves, skip the last quiet moves and the noisy moves that lose."""
    singular_extensions: bool = False
    """Search a move deeper when it is clearly the only good one."""

    def __post_init__(self) -> None:
        for name in ("null_move", "reductions", "late_moves", "singular_extensions"):
            if not isinstance(getattr(self, name), bool):
                raise wrong_type(name, "True or False", getattr(self, name))
        if not isinstance(self.unverified_depth, Integral):
            raise wrong_type("unverified_depth", "an integer", self.unverified_depth)
        if not isinstance(self.futility, Real | None):
            raise wrong_type("futility", "a number or None", self.futility)

        if not 0 <= self.unverified_depth <= _DEEPEST:
            why = f"unverified_depth must be from 0 to {_DEEPEST}"
            raise InvalidOptionError(f"invalid option: {why}")
        if self.futility is not None and not 0 < self.futility < math.inf:
            raise InvalidOptionError("invalid option: futility must be positive")

    @classmethod
    def all(cls, futility: float) -> "Pruning":
        """Everything on. What a good quiet move can gain is a good margin."""
        return cls(
            null_move=True,
            reductions=True,
            futility=futility,
            late_moves=True,
            singular_extensions=True,
        )


def pruning_of(game: object, given: Pruning | None = None) -> Pruning | None:
    """The pruning that was given, or else the game's own."""
    if not isinstance(given, Pruning | None):
        raise wrong_type("pruning", "a search.Pruning", given)
    own = getattr(game, "pruning", None)
    return given or (own if isinstance(own, Pruning) else None)
