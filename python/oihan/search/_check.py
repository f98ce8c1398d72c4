"""Looking for mistakes in a game."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from oihan import _native
from oihan._native import Controls, Stop
from oihan.search._game import Game, Request, methods_of, snapshot


@dataclass(frozen=True, kw_only=True)
class Checked:
    """What `check` saw. An outcome given for the wrong player shows in these counts."""

    wins: int
    """The random games won by the player to move at the start."""
    losses: int
    """Those that the same player lost."""
    draws: int
    """Those drawn."""
    unfinished: int
    """Those still going on after 1,000 plies."""
    plies: int
    """The plies of all the random games."""
    states: int
    """The different states seen."""


def check(
    game: Game,
    state: Any,
    *,
    games: int = 100,
    seed: int = 0,
    progress: Callable[[Checked], object] | None = None,
    stop: Stop | None = None,
) -> Checked:
    """Plays random games from `state`, and raises `InvalidGameError` at a mistake.

    The rules must give the same answer twice, and states with one `key` must have the
    same outcome and successors. `bounds` and `exact` must agree with what follows.
    The error has the moves that lead to the mistake. `progress` is called, and `stop`
    looked at, after each game.

    >>> checked = search.check(nim, 21)
    >>> checked.states, checked.wins + checked.losses
    (22, 100)
    """
    request = Request(snapshot(game, state), controls=Controls(progress, stop))
    methods = methods_of(game, state)
    methods.has_margins = True
    return _native.search_check(methods, request, games=games, seed=seed)
