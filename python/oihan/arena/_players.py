"""Players written in Python."""

from collections.abc import Callable
from dataclasses import dataclass

from oihan import _native
from oihan._arguments import wrong_type


@dataclass(frozen=True)
class Player:
    """A callable as a player. A bare callable is the same, but without a name.

    In Baso Xake it gets a `Board` and returns a move. In backgammon it gets a
    `Position`. If that has dice it returns a play. If it `is_doubled` the answer is
    `take`, `pass` or `beaver`, and otherwise `roll` or `double`. `Referee` has the
    same for other games.

    A results file knows a player by its name, so change that whenever its play changes.
    A bare callable cannot play into a results file.

    >>> first = arena.Player("first", lambda board: board.legal_moves[0])
    >>> results = arena.run(arena.BasoXake(), [first, "random"], games=2)
    >>> results.matchups[0].players
    ('first', 'random')
    """

    name: str
    """What the results call it."""
    function: Callable[..., object]
    """It forfeits the game if it raises an exception or answers illegally."""
    timeout: float | None = 60.0
    """It also forfeits if it takes more than this many seconds over a move."""


AnyPlayer = str | Player | Callable[..., object]


def native_player(player: AnyPlayer) -> str | _native.Callable:
    """What the native module takes for a description or a callable."""
    if isinstance(player, str):
        return player

    # A name that the user chose says who the player is. A function's own does not.
    is_named = isinstance(player, Player)
    if not isinstance(player, Player):
        label = getattr(player, "__name__", type(player).__name__)
        player = Player(label, player)

    function = player.function
    if not callable(function):
        raise wrong_type("a player", "a description or a callable", function)

    return _native.Callable(
        player.name, function, timeout=player.timeout, is_named=is_named
    )
