"""A game's own numbers for its states."""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral
from typing import Any

from oihan._arguments import wrong_type
from oihan.errors import InvalidGameError

_LARGEST = 2**63


@dataclass(frozen=True, kw_only=True)
class Numbers:
    """A game's `numbering`, as the native module takes it."""

    count: int
    stage_ends: list[int]
    number_of: Callable[[Any], int | None]
    position_of: Callable[[int], Any]


def numbers_of(game: object) -> Numbers | None:
    """What `game.numbering()` gives, if that has the methods of one."""
    method = getattr(game, "numbering", None)
    numbering: Any = method() if callable(method) else None
    if not hasattr(numbering, "number_of") and not hasattr(numbering, "position_of"):
        return None

    for name in ("count", "number_of", "position_of"):
        if not callable(getattr(numbering, name, None)):
            expected = f"an object with the method {name}"
            raise wrong_type("the game's numbering", expected, numbering)

    stage_ends = getattr(numbering, "stage_ends", list)
    return Numbers(
        count=_whole("count", numbering.count()),
        stage_ends=[_whole("stage_ends", end) for end in stage_ends()],
        number_of=numbering.number_of,
        position_of=numbering.position_of,
    )


def _whole(method: str, number: object) -> int:
    if not isinstance(number, Integral):
        raise wrong_type(f"what the numbering's {method} gives", "an integer", number)
    if not 0 <= int(number) < _LARGEST:
        raise InvalidGameError(f"the numbering's {method} gave {number}")
    return int(number)
