"""Looking for mistakes in a game."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from oihan import _native
from oihan._native import Controls, Stop
from oihan.search._game import Game, Request, methods_of, snapshot
from oihan.search._spelling import check_spelling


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

    The rules must give the same answer twice, and `play` must leave its state as it is,
    or `pop` undo `push`.
    States with one `key` must have the same outcome and successors, however many moves
    led to them. `bounds` and `exact` must agree with what follows, and no optional
    method may be misspelt.
    The error has the moves that lead to the mistake. `progress` is called, and `stop`
    looked at, after each game.

    >>> checked = search.check(nim, 21)
    >>> checked.states, checked.wins + checked.losses
    (22, 100)
    """
    request = Request(snapshot(game, state), controls=Controls(progress, stop))
    methods = methods_of(game, state)
    methods.play = methods.watched_play or methods.play
    if methods.board:
        methods.board.watches_all = True
    check_spelling(game)
    return _native.search_check(methods, request, games=games, seed=seed)
