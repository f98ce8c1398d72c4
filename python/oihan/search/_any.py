"""Any game, compiled or in Python, as the toolkit's native functions take it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from oihan import _native
from oihan._arguments import wrong_type
from oihan.search._compiled import compiled_of
from oihan.search._game import Methods, methods_of, snapshot
from oihan.search._model import Model
from oihan.search._notation import words_of

Evaluate = Callable[[Any], float] | Model


@dataclass(frozen=True, kw_only=True)
class AnyGame:
    """A game with the state that it starts from."""

    rules: _native.CompiledGame | Methods
    start: Any
    name: str
    """What a game in Python is called. A compiled game has its own name."""


def compiled_with(game: object, evaluator: object) -> _native.CompiledGame | None:
    """The game's compiled rules with this evaluator, unless either needs Python."""
    compiled = compiled_of(game)
    if compiled is None or evaluator is None:
        return compiled
    if isinstance(evaluator, Model):
        return compiled.with_model(evaluator._native)
    return None


def methods_with(game: object, state: Any, evaluator: Evaluate | None) -> Methods:
    """The game's methods, with an `evaluator` in the place of its `evaluate`."""
    methods = methods_of(game, state)
    if isinstance(evaluator, Model):
        evaluator._evaluate_in(game, methods)
    elif callable(evaluator):
        methods.evaluate = evaluator
    elif evaluator is not None:
        raise wrong_type("evaluator", "callable, or a Model", evaluator)
    return methods


def any_game(
    game: object,
    start: Any,
    name: str | None = None,
    evaluator: Evaluate | None = None,
) -> AnyGame:
    """Finds the game's compiled rules, or else its methods and its notation.

    An `evaluator` takes the place of the game's `evaluate`.
    """
    if name is not None and not isinstance(name, str):
        raise wrong_type("name", "text", name)

    if compiled := compiled_with(game, evaluator):
        return AnyGame(rules=compiled, start=start, name=compiled.name())

    methods = methods_with(game, start, evaluator)
    methods.words = words_of(game)
    return AnyGame(
        rules=methods,
        start=snapshot(game, start),
        name=name or methods.variant or type(game).__name__,
    )
