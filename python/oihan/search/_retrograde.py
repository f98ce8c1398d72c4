"""Tables of every state's value."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from oihan import _native
from oihan._arguments import Path
from oihan._native import Controls, Limits, Stop, StoredTable
from oihan.errors import InvalidDiceError, InvalidGameError
from oihan.search._compiled import compiled_of
from oihan.search._digest import digest
from oihan.search._game import (
    Game,
    Methods,
    Request,
    methods_of,
    snapshot,
    with_limit_in_key,
)
from oihan.search._numbering import numbers_of


class Exact(NamedTuple):
    """What a state is worth to the player to move, with perfect play."""

    value: float
    """The outcome, or with dice the one that is expected before the roll."""
    plies: int | None
    """The plies to the end when the winner hurries and the loser delays. A draw has
    none, and nor has a game with dice."""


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

    def __init__(
        self,
        game: Game,
        start: Any,
        entries: dict[Any, Exact] | StoredTable,
        error: float = 0.0,
    ) -> None:
        self._game = game
        self._start = start
        self._entries = entries
        self._methods: Methods = with_limit_in_key(methods_of(game, start))
        self.error = error
        """No value is wrong by more than this. It is 0 without dice."""

        self._numbered: Callable[[Any], int | None] | None = None
        if compiled := compiled_of(game):
            self._numbered = compiled.table_key
        elif isinstance(entries, StoredTable) and (numbers := numbers_of(game)):
            self._numbered = numbers.number_of

    def __reduce__(self) -> tuple[type["Table"], tuple[Any, ...]]:
        return Table, (self._game, self._start, self._entries, self.error)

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
        if self._numbered is not None:
            number = self._numbered(state)
            if number is not None:
                return self._entries.get(number)
            outcome = self._methods.outcome(state)
            return None if outcome is None else Exact(outcome, 0)

        identity = state if self._methods.key is None else self._methods.key(state)
        is_stored = isinstance(self._entries, StoredTable)
        return self._entries.get(digest(identity) if is_stored else identity)

    def best_move(self, state: Any, roll: Any = None) -> Any:
        """The move with the best value, and then the fastest win or the slowest loss.

        A game with dice needs the `roll`. It is `None` if the game is over. A state
        that the table lacks is a `KeyError`.
        """
        methods = self._methods
        if methods.outcome(state) is not None:
            return None

        thrown = self._thrown(state, roll)
        before = (state, *thrown) if methods.play_takes_roll else (state,)
        return max(
            methods.moves(state, *thrown),
            key=lambda move: self._merit(state, methods.play(*before, move)),
            default=None,
        )

    def _thrown(self, state: Any, roll: Any) -> tuple[Any, ...]:
        """The roll as the arguments that `moves` takes after the state."""
        if self._methods.rolls is None:
            if roll is not None:
                raise InvalidDiceError("invalid dice: the game has no rolls")
            return ()

        rolls = [each for each, _ in self._methods.rolls(state)]
        if roll is None and len(rolls) == 1:
            return (rolls[0],)
        if roll not in rolls:
            why = f"the move depends on the roll, and {roll!r} is not among the game's"
            raise InvalidDiceError(f"invalid dice: {why}")
        return (roll,)

    def _merit(self, state: Any, child: Any) -> list[float]:
        player = self._methods.player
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


@dataclass(frozen=True, kw_only=True)
class _Settings:
    max_states: int
    threads: int | None
    file: Path | None


def retrograde(
    game: Game,
    state: Any,
    *,
    time: float | None = None,
    threads: int | None = None,
    file: Path | None = None,
    progress: Callable[[int], object] | None = None,
    stop: Stop | None = None,
) -> Table | None:
    """Solves every state that can be reached from `state`, working back from the ends.

    It suits a game with cycles, with or without dice. Play that goes on for ever is a
    draw. It refuses a game with more than its `max_states`, or if the game has a
    `numbering`, one that would not fit in memory. It uses up to so many `threads`, by
    default one for each core.

    The table is saved in the `file`. If that is there already, it is opened by a memory
    map and nothing is solved. One that was made for another game is refused.

    Half an analysis proves nothing, so it gives `None` if `time` or `stop` ends it.
    `progress` is called with the states so far.

    >>> search.retrograde(nim, 20)[20].value
    -1
    >>> pig = games.Pig(goal=20)
    >>> table = search.retrograde(pig, pig.start)
    >>> round(table[pig.start].value, 3), table.best_move(pig.start, 6)
    (0.231, 'roll+6')
    """
    start = snapshot(game, state)
    request = Request(
        start, limits=Limits(time=time), controls=Controls(progress, stop)
    )
    methods = with_limit_in_key(methods_of(game, state))
    settings = _Settings(max_states=methods.max_states, threads=threads, file=file)

    if compiled := compiled_of(game):
        table = compiled.retrograde(request, state, settings)
        return None if table is None else Table(game, start, table, table.error())

    methods.numbering = numbers_of(game)
    if methods.numbering and methods.rolls and methods.max_score is None:
        raise InvalidGameError("a game with dice and a numbering needs its max_score")
    if file is not None:
        methods.digest = digest

    built = _native.search_retrograde(methods, request, settings)
    return None if built is None else Table(game, start, *built)
