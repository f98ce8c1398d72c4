"""Games whose rules are compiled, so that their searches never enter Python."""

from dataclasses import fields
from typing import Any

from oihan import _native
from oihan._native import State
from oihan.search._hints import Hints

# A game that has its own of any of these has other rules than the compiled ones.
_PROTOCOL = (
    *("moves", "play", "outcome", "rolls", "player", "evaluate", "key", "max_score"),
    *("bounds", "exact", "outcome_without_moves", "plies_to_limit", "reversible_plies"),
    *("repetitions_to_draw", "write_move", "write_position", "parse_position"),
    *("features", "symmetries", "numbering"),
    *(hint.name for hint in fields(Hints)),
)


class Compiled:
    """A game that is written in Rust. A move is its word in the game's notation.

    If you replace one of its methods, it is searched as a game in Python is.
    """

    max_states = 10_000_000
    """The most states that `retrograde` may list, unless the game numbers them."""

    def __init__(self, compiled: _native.CompiledGame) -> None:
        self._compiled = compiled

    @property
    def name(self) -> str:
        """What records and results know it by."""
        return self._compiled.name()

    @property
    def start(self) -> State:
        """The state that its games start from."""
        return self._compiled.start()

    @property
    def max_score(self) -> int:
        """No outcome is farther from zero than this."""
        return self._compiled.max_score()

    def moves(self, state: State, roll: Any = None) -> list[str]:
        """The legal moves, after the `roll` in a game with dice."""
        return self._compiled.moves(state, roll)

    def play(self, state: State, move: str) -> State:
        """The state after a legal move."""
        return self._compiled.play(state, move)

    def outcome(self, state: State) -> int | None:
        """`None` while play goes on, and then the result for the player to move."""
        return self._compiled.outcome(state)

    def player(self, state: State) -> int:
        """0 if the player who starts a game is to move, and 1 for the other."""
        return self._compiled.player(state)

    def evaluate(self, state: State) -> float:
        """A hand-made guess at the value for the player to move."""
        return self._compiled.evaluate(state)

    def features(self, state: State) -> list[int]:
        """The numbers that `learn` sees, from the side of the player to move."""
        return self._compiled.features(state)

    def symmetries(self, state: State) -> list[State]:
        """The state's mirror images and rotations."""
        return self._compiled.symmetries(state)

    def write_move(self, state: State, move: str) -> str:
        """A legal move as one word."""
        return self._compiled.parse_move(state, move)

    def parse_move(self, state: State, text: str) -> str:
        """The legal move that a text names, or else `IllegalMoveError`."""
        return self._compiled.parse_move(state, text)

    def write_position(self, state: State) -> str:
        """A state on one line."""
        return self._compiled.write_position(state)

    def parse_position(self, text: str) -> State:
        """The state that a text names, or else `InvalidPositionError`."""
        return self._compiled.parse_position(text)

    def __eq__(self, other: object) -> bool:
        if compiled_of(self) is None or compiled_of(other) is None:
            return self is other
        return isinstance(other, Compiled) and self.name == other.name

    def __hash__(self) -> int:
        return hash(self.name)

    def __repr__(self) -> str:
        _, _, options = self.name.partition(": ")
        options = options.replace("=true", "=True").replace("=false", "=False")
        return f"{type(self).__name__}({options.replace(',', ', ')})"


class CompiledWithDice(Compiled):
    """A `Compiled` game in which a turn is a roll and then a move."""

    def rolls(self, state: State) -> dict[int, float]:
        """Each possible roll with its probability."""
        return self._compiled.rolls(state)


def compiled_of(game: object) -> _native.CompiledGame | None:
    """The game's compiled rules, unless it has none or has changed them."""
    if not isinstance(game, Compiled):
        return None

    base = CompiledWithDice if isinstance(game, CompiledWithDice) else Compiled
    for name in _PROTOCOL:
        is_inherited = getattr(type(game), name, None) is getattr(base, name, None)
        if name in vars(game) or not is_inherited:
            return None
    return game._compiled
