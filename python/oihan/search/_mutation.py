"""Noticing a `play` that changes the state that it was given."""

from collections import deque
from collections.abc import Callable, Mapping, Set
from enum import Enum
from functools import cached_property
from numbers import Number
from reprlib import repr as _brief
from types import MemberDescriptorType, NoneType
from typing import Any

from oihan.errors import InvalidGameError

Method = Callable[..., Any]

_ATOMS = (int, str, NoneType, bytes, Number, Enum, range)

# Enough for a state that holds a board of rows of pieces. Anything farther away, such
# as a chain of earlier states, would make each look slow.
_MOST_LEVELS = 5


def watched(
    game: object, play: Method, key: Method | None, start: Any
) -> Method | None:
    """`play`, refusing to change its state; or `None` if such states cannot change."""
    if _is_immutable(start):
        return None

    def look_at(state: Any) -> object:
        return _contents(state if key is None else key(state), game, _MOST_LEVELS)

    def watched_play(state: Any, *arguments: Any) -> Any:
        before = look_at(state)
        child = play(state, *arguments)
        if look_at(state) != before:
            raise InvalidGameError(_complaint(state, child, has_key=key is not None))
        return child

    return watched_play


def _complaint(state: Any, child: Any, *, has_key: bool) -> str:
    advice = "copy it first"
    if child is not state:
        advice = "does the copy share a list with it?"
        if not has_key:
            advice += " If only a cache has changed, give the game a key"
    return (
        "the game's play must return a new state, but it changed the one that it was "
        f"given, which is now {_brief(state)}; {advice}"
    )


def _is_immutable(value: object) -> bool:
    if isinstance(value, tuple | frozenset):
        return all(map(_is_immutable, value))
    return isinstance(value, _ATOMS)


def _contents(value: Any, game: object, levels: int) -> object:
    """A copy of what a value holds, to compare with a later one."""
    if isinstance(value, _ATOMS):
        return value
    is_shared = levels < _MOST_LEVELS and (value is game or callable(value))
    if levels == 0 or is_shared:
        return None

    if isinstance(value, list | tuple | deque):
        return [_contents(item, game, levels - 1) for item in value]
    if isinstance(value, Set | bytearray):
        return set(value) if isinstance(value, Set) else bytes(value)
    if hasattr(value, "tobytes"):
        return value.tobytes()

    parts = value if isinstance(value, Mapping) else _attributes(value)
    return {name: _contents(part, game, levels - 1) for name, part in parts.items()}


def _attributes(value: object) -> dict[str, object]:
    """Those that it stores, or for an object written in C its hash."""
    kind = type(value)
    attributes = {
        name: attribute
        for name, attribute in getattr(value, "__dict__", {}).items()
        if not isinstance(getattr(kind, name, None), cached_property)
    }

    for base in kind.__mro__:
        if "__slots__" in vars(base):
            for name, member in vars(base).items():
                if isinstance(member, MemberDescriptorType):
                    attributes[name] = getattr(value, name, None)

    if not attributes and kind.__hash__ is not None:
        attributes["hash"] = hash(value)
    return attributes
