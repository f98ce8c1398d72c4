"""Tables of every state's value."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from oihan import _native
from oihan._native import Controls, Limits, Stop
from oihan.search._compiled import compiled_of
from oihan.search._game import (
    Game,
    Methods,
    Request,
    methods_of,
    snapshot,
    with_limit_in_key,
    without_dice,
)


class Exact(NamedTuple):
    """What a state is worth to the player to move, with perfect play."""

    value: float
    """The outcome."""
    plies: int | None
    """The plies to the end when the winner hurries and the loser delays. A draw has
    none."""


class Table:
    """The values that `retrograde` has proved. `table[state]` is an `Exact`.

    Make its `get` a game's `exact` method, and the searches stop at its states. It can
    be pickled if the game and its states can.

    >>> table = search.retrograde(nim, 20)
    >>> len(table), table[8], table.best_move(7)
    (21, Exact(value=-1, plies=4), 3)
    >>> 21 in table
    False
    """

    def __init__(self, game: Game, start: Any, entries: dict[Any, Exact]) -> None:
        self._game = game
        self._start = start
        self._entries = entries
        self._methods: Methods = with_limit_in_key(methods_of(game, start))
        if compiled := compiled_of(game):
            self._methods.key = compiled.key

    def __reduce__(self) -> tuple[type["Table"], tuple[Game, Any, dict[Any, Exact]]]:
        return Table, (self._game, self._start, self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def __contains__(self, state: Any) -> bool:
        return self.get(state) is not None

    def __getitem__(self, state: Any) -> Exact:
        exact = self.get(state)
        if exact is None:
            raise KeyError(state)
        return exact

    def get(self, state: Any) -> Exact | None:
        """The state's value, or `None` if the table lacks it."""
        key = self._methods.key
        return self._entries.get(state if key is None else key(state))

    def best_move(self, state: Any) -> Any:
        """The move with the best value, and then the fastest win or the slowest loss.

        It is `None` if the game is over. A state that the table lacks is a `KeyError`.
        """
        if self._methods.outcome(state) is not None:
            return None

        moves = self._methods.moves(state)
        return max(moves, key=lambda move: self._merit(state, move), default=None)

    def _merit(self, state: Any, move: Any) -> list[float]:
        player = self._methods.player
        child = self._methods.play(state, move)
        exact = self.get(child) or self._known(child)

        is_extra_turn = player is not None and player(state) == player(child)
        value = exact.value if is_extra_turn else -exact.value
        plies = math.inf if exact.plies is None else exact.plies
        return [value, -plies if value > 0 else plies if value < 0 else 0]

    def _known(self, state: Any) -> Exact:
        """The value of a state that lies beyond those at which the analysis stopped."""
        outcome = self._methods.outcome(state)
        if outcome is not None:
            return Exact(outcome, 0)

        known = self._methods.exact and self._methods.exact(state)
        if known is None:
            raise KeyError(state)
        return Exact(*known) if isinstance(known, tuple) else Exact(known, None)


def retrograde(
    game: Game,
    state: Any,
    *,
    time: float | None = None,
    progress: Callable[[int], object] | None = None,
    stop: Stop | None = None,
) -> Table | None:
    """Solves every state that can be reached from `state`, working back from the ends.

    It suits a small game with cycles, and refuses one with more than its `max_states`.
    Play that goes on for ever is a draw. Half an analysis proves nothing, so it gives
    `None` if `time` or `stop` ends it. `progress` is called with the states found.

    >>> search.retrograde(nim, 20)[20].value
    -1
    """
    start = snapshot(game, state)
    request = Request(
        start, limits=Limits(time=time), controls=Controls(progress, stop)
    )
    methods = without_dice(with_limit_in_key(methods_of(game, state)), "retrograde")

    if compiled := compiled_of(game):
        limits, controls = request.limits, request.controls
        entries = compiled.retrograde(state, methods.max_states, limits, controls)
    else:
        entries = _native.search_retrograde(methods, request)
    return None if entries is None else Table(game, start, entries)
