"""The batched evaluator of MCTS."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from reprlib import repr as _brief
from typing import Any, NamedTuple

from oihan._arguments import wrong_type
from oihan.errors import InvalidGameError
from oihan.search._limits import bounded


@dataclass(frozen=True, slots=True)
class Leaf:
    """A state that `mcts` asks its evaluator about. The game is not over there."""

    state: Any
    """The state."""
    moves: list[Any]
    """The legal moves, in the order of their priors. There are none before a roll."""
    roll: Any
    """In a game with dice, the roll if it has been made."""


Evaluator = Callable[[list[Leaf]], Iterable[Any]]


class _Opinion(NamedTuple):
    value: float | None
    priors: list[float]


def checked(evaluator: Evaluator) -> Callable[[list[Leaf]], list[_Opinion]]:
    """The evaluator with its answers in one form."""
    if not callable(evaluator):
        raise wrong_type("evaluator", "callable", evaluator)

    def evaluate(leaves: list[Leaf]) -> list[_Opinion]:
        answers = evaluator(list(leaves))
        if not isinstance(answers, Iterable):
            raise wrong_type("the evaluator's answer", "a list", answers)

        answers = bounded(answers, "the evaluator")
        if len(answers) != len(leaves):
            counts = f"{len(answers)} answers for {len(leaves)} leaves"
            raise InvalidGameError(f"the evaluator gave {counts}")
        return [_opinion(answer) for answer in answers]

    return evaluate


def _opinion(answer: Any) -> _Opinion:
    has_priors = isinstance(answer, tuple | list)
    try:
        value, priors = answer if has_priors else (answer, None)
        opinion = _Opinion(
            value=None if value is None else float(value),
            priors=[]
            if priors is None
            else [float(prior) for prior in bounded(priors, "priors")],
        )
    except (TypeError, ValueError) as error:
        raise TypeError(
            "the evaluator must give each leaf a value, or a pair of a value and "
            f"priors, but gave {_brief(answer)}"
        ) from error

    if not math.isfinite(opinion.value or 0):
        raise InvalidGameError(f"the evaluator gave the value {opinion.value}")
    return opinion
