"""Keys for states that mean the same in every process, as files and workers need."""

import dataclasses
from enum import Enum
from hashlib import blake2b
from numbers import Integral

from oihan._native import State
from oihan.errors import InvalidGameError

_OWN_TEXT = frozenset({int, str, bytes, type(None), State})


def digest(identity: object) -> int:
    """64 bits for a state, or for what the game's `key` made of it. Files hold them."""
    text = _text(identity).encode()
    return int.from_bytes(blake2b(text, digest_size=8).digest(), "little")


def _text(value: object) -> str:
    """The same for equal values. A set's own order changes from run to run."""
    if type(value) in _OWN_TEXT:
        return repr(value)
    if isinstance(value, tuple):
        return f"({','.join(map(_text, value))})"
    if isinstance(value, frozenset):
        return f"{{{','.join(sorted(map(_text, value)))}}}"

    if isinstance(value, Integral) or isinstance(value, float) and value.is_integer():
        return repr(int(value))
    if isinstance(value, float):
        return repr(float(value))
    if isinstance(value, str):
        return str.__repr__(value)
    if isinstance(value, Enum):
        return f"{type(value).__name__}.{value.name}"

    if dataclasses.is_dataclass(value):
        fields = (field.name for field in dataclasses.fields(value) if field.compare)
        values = tuple(getattr(value, name) for name in fields)
        return type(value).__name__ + _text(values)

    raise InvalidGameError(
        "a file or an executor needs states that are made of numbers, text, tuples, "
        f"frozensets, enums and dataclasses, and not of {type(value).__name__}; "
        "give the game a key that returns such a value"
    )
