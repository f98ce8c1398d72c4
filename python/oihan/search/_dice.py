"""The ways in which a game may write its dice, each brought to one form."""

import inspect
import math
from collections.abc import Callable, Iterable, Mapping
from reprlib import repr as _brief
from typing import Any

from oihan.errors import InvalidGameError
from oihan.search._limits import bounded

Weighted = list[tuple[Any, float]]

_ROLL_NAMES = {"roll", "rolled", "die", "dice", "throw"}
_MOVE_NAMES = {"move", "mv", "action"}

_FORMS = (
    "equally likely rolls, pairs of a roll and its weight, "
    "or a dictionary from rolls to weights"
)


def weighted_rolls(rolls: Any) -> Callable[[Any], Weighted]:
    """A function from a state to its rolls, for a game's `rolls` of any form."""
    if callable(rolls) and _accepts(rolls, arguments=1):
        return lambda state: _weighted(rolls(state))

    constant = _weighted(rolls() if callable(rolls) else rolls)
    return lambda state: constant


def check_moves(moves: Callable[..., Any]) -> None:
    """Refuses a `moves` that cannot be told the roll."""
    if not _accepts(moves, arguments=2):
        raise TypeError("a game with rolls needs the method moves(state, roll)")


def play_with_roll(play: Callable[..., Any]) -> Callable[[Any, Any, Any], Any] | None:
    """The method as `play(state, roll, move)`, or `None` if it takes no roll."""
    names = required_parameters(play)
    if len(names) != 3:
        return None

    _, second, third = names
    if second in _ROLL_NAMES or third in _MOVE_NAMES:
        return play
    if second in _MOVE_NAMES or third in _ROLL_NAMES:
        return lambda state, roll, move: play(state, move, roll)
    raise TypeError(
        f"cannot tell which argument of the game's play({', '.join(names)}) "
        "is the roll; name it `roll`"
    )


def required_parameters(function: Callable[..., Any]) -> list[str]:
    """The names of those without a default, if Python can tell."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:
        return []

    return [
        each.name
        for each in parameters
        if each.default is each.empty and each.kind <= each.POSITIONAL_OR_KEYWORD
    ]


def _accepts(function: Callable[..., Any], *, arguments: int) -> bool:
    try:
        inspect.signature(function).bind(*[None] * arguments)
    except TypeError:
        return False
    except ValueError:
        # A function written in C may have no signature.
        return True
    return True


def _weighted(rolls: object) -> Weighted:
    if not isinstance(rolls, Iterable):
        raise TypeError(f"the game's rolls must give {_FORMS}, not {_brief(rolls)}")

    if isinstance(rolls, Mapping):
        pairs = list(rolls.items())
    else:
        pairs = bounded(rolls, "the game's rolls")
        if not all(map(_is_pair, pairs)):
            pairs = [(roll, 1) for roll in pairs]
        elif _looks_like_two_dice(pairs):
            raise InvalidGameError(
                f"the game's rolls gave {_brief(pairs)}, which could be two dice or "
                "rolls with weights; give a dictionary from rolls to weights"
            )

    possible = [(roll, _weight(weight)) for roll, weight in pairs if weight != 0]
    if not possible:
        raise InvalidGameError(f"the game's rolls gave no roll; it must give {_FORMS}")
    return possible


def _is_pair(item: Any) -> bool:
    return isinstance(item, (tuple, list)) and len(item) == 2 and _is_number(item[1])


def _is_number(value: object) -> bool:
    return hasattr(value, "__float__")


def _looks_like_two_dice(pairs: list[Any]) -> bool:
    """Whether a roll comes with two different whole numbers, as in (1, 1), (1, 2)."""
    if not all(
        (_is_number(first) or isinstance(first, str)) and second % 1 == 0
        for first, second in pairs
    ):
        return False
    return len({(first, float(second)) for first, second in pairs}) > len(dict(pairs))


def _weight(weight: Any) -> float:
    if _is_number(weight) and 0 < weight < math.inf:
        return float(weight)
    raise InvalidGameError(
        f"the game's rolls gave the weight {_brief(weight)}, "
        "which is not a number of zero or more"
    )
