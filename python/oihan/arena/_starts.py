"""The states that games start from, in a form that is the same in every run."""

import hashlib
from collections.abc import Iterable, Mapping, Set
from dataclasses import fields, is_dataclass
from enum import Enum
from numbers import Number
from types import NoneType
from typing import Any

from oihan.errors import InvalidOptionError
from oihan.search import OpenSpiel
from oihan.search._game import optional


def digest_of_starts(game: object, states: Iterable[Any]) -> str:
    """What a results file knows the start and the openings by."""
    texts = [_state_as_text(game, state) for state in states]
    return hashlib.sha256(ascii(texts).encode()).hexdigest()[:16]


def _state_as_text(game: object, state: Any) -> str:
    if isinstance(game, OpenSpiel):
        return f"{state.get_game()}\n{state}\n{state.history_str()}"

    try:
        return _data_as_text(state)
    except InvalidOptionError:
        write_position = optional(game, "write_position")
        if write_position is None:
            raise
    return str(write_position(state))


def _data_as_text(value: object) -> str:
    """All of a plain value. A hash, or a set's order, would change from run to run."""
    if isinstance(value, str | bytes | NoneType | Enum):
        return repr(value)
    if isinstance(value, Number):
        return str(value)

    if isinstance(value, tuple | list):
        parts = [_data_as_text(item) for item in value]
    elif isinstance(value, Set):
        parts = sorted(_data_as_text(item) for item in value)
    elif isinstance(value, Mapping):
        parts = sorted(_data_as_text(item) for item in value.items())
    elif is_dataclass(value):
        compared = (field.name for field in fields(value) if field.compare)
        parts = [_data_as_text(getattr(value, name)) for name in compared]
    else:
        raise InvalidOptionError(
            f"invalid option: a results file cannot tell one {type(value).__name__} "
            "from another to start from; give the game a write_position(state)"
        )
    return f"({', '.join(parts)})"
