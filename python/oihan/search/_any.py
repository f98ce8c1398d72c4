"""Any game, compiled or in Python, as the toolkit's native functions take it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from oihan import _native
from oihan._arguments import wrong_type
from oihan.search._compiled import compiled_of
from oihan.search._game import Methods, methods_of, snapshot
from oihan.search._notation import words_of

Evaluate = Callable[[Any], float]


@dataclass(frozen=True, kw_only=True)
class AnyGame:
    """A game with the state that it starts from."""

    rules: _native.CompiledGame | Methods
    start: Any
    name: str
    """What a game in Python is called. A compiled game has its own name."""


def any_game(
    game: object,
    start: Any,
    name: str | None = None,
    evaluator: Evaluate | None = None,
) -> AnyGame:
    """Finds the game's compiled rules, or else its methods and its notation.

    An `evaluator` takes the place of the game's `evaluate`.
    """
    if evaluator is not None and not callable(evaluator):
        raise wrong_type("evaluator", "callable", evaluator)
    if name is not None and not isinstance(name, str):
        raise wrong_type("name", "text", name)

    compiled = compiled_of(game)
    if compiled is not None and evaluator is None:
        return AnyGame(rules=compiled, start=start, name=compiled.name())

    methods = methods_of(game, start)
    methods.words = words_of(game)
    methods.evaluate = evaluator or methods.evaluate
    return AnyGame(
        rules=methods,
        start=snapshot(game, start),
        name=name or methods.variant or type(game).__name__,
    )
