"""What learning gives."""

from dataclasses import dataclass
from typing import Any

from oihan import _native
from oihan._arguments import Path, wrong_type
from oihan.errors import InvalidGameError
from oihan.search._compiled import compiled_of
from oihan.search._game import Game, Methods, methods_of, snapshot, usual_start


@dataclass(frozen=True, kw_only=True)
class Learnable:
    """A game that is to be learnt, as the native module takes it."""

    rules: _native.CompiledGame | Methods
    usual_start: Any
    """Where the features are compared with those that a model was learnt on."""
    start: Any


def learnable_of(game: object, start: Any) -> Learnable:
    """Refuses a game with no features."""
    usual = usual_start(game)
    return Learnable(
        rules=compiled_of(game) or _with_features(methods_of(game, start)),
        usual_start=snapshot(game, start if usual is None else usual),
        start=snapshot(game, start),
    )


def _with_features(methods: Methods) -> Methods:
    if methods.features is None:
        raise InvalidGameError(
            f"{methods.variant} has no observation tensor to learn from"
            if methods.variant
            else "the game needs the method features(state), which gives the small "
            "integers that are on in a state, as the player to move sees it"
        )
    return methods


@dataclass(frozen=True)
class Checkpoint:
    """One of a model's selves, as rated by quick games against the best before it."""

    games: int
    """The games of self-play that it had learnt from."""
    rating: float
    """Its Elo over the first checkpoint."""
    margin: float
    """Half the width of the rating's 95% interval."""
    is_kept: bool
    """Whether it became the model."""


class Model:
    """A game's evaluation, from `learn`. Give it to any search as the `evaluator`.

    It knows its game, and refuses another. It can be compared and pickled, and a
    notebook shows its curve.

    >>> game = games.Othello()
    >>> search.alphabeta(game, game.start, 4, evaluator=game.model).depth
    4
    """

    def __init__(self, data: bytes | _native.Model) -> None:
        """From the contents of a model's file."""
        if not isinstance(data, bytes | bytearray | _native.Model):
            raise wrong_type("data", "bytes; Model.load reads a file", data)
        self._native = data if isinstance(data, _native.Model) else _native.Model(data)
        self._checked_game: object = None

    @classmethod
    def load(cls, path: Path) -> "Model":
        """Reads a model's file."""
        return cls(_native.Model(path))

    def save(self, path: Path) -> None:
        """Writes it to a file, replacing that in one step."""
        self._native.save(path)

    def to_bytes(self) -> bytes:
        """The contents of its file."""
        return self._native.to_bytes()

    @property
    def game(self) -> str:
        """What it knows its game by."""
        return self._native.game()

    @property
    def games(self) -> int:
        """The games of self-play that it has learnt from."""
        return self._native.games()

    @property
    def width(self) -> int:
        """The size of its network's first layer."""
        return self._native.width()

    @property
    def curve(self) -> list[Checkpoint]:
        """The ratings of its selves, the earliest first."""
        return [Checkpoint(*fields) for fields in self._native.curve()]

    @property
    def is_improving(self) -> bool:
        """Whether the last third of its games surely made it stronger."""
        return self._native.is_improving()

    def svg(self) -> str:
        """Its curve as a picture."""
        return self._native.curve_svg()

    def value(self, game: Game, state: Any) -> float:
        """The outcome that the player to move can expect, with no search."""
        from oihan.search._any import any_game

        outcome = None if compiled_of(game) else methods_of(game, state).outcome(state)
        if outcome is not None:
            return float(outcome)
        return self._native.value(any_game(game, state, evaluator=self))

    def _evaluate_in(self, game: object, methods: Methods) -> None:
        """Makes it the evaluation of a game in Python, unless that has changed."""
        _with_features(methods)
        start = usual_start(game)
        if start is not None and game is not self._checked_game:
            self._native.check(learnable_of(game, start))
            self._checked_game = game

        methods.model = self._native
        methods.evaluate = None

    def _repr_svg_(self) -> str:
        return self.svg()

    def __reduce__(self) -> tuple[type["Model"], tuple[bytes]]:
        return Model, (self.to_bytes(),)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Model) and self._native == other._native

    def __hash__(self) -> int:
        return hash((self.game, self.games))

    def __repr__(self) -> str:
        standing = self._native.standing()
        return f"<Model of {self.game} after {self.games:,} games: {standing}>"
