"""Telling callables apart, so that a file is not resumed with another function.

A name is not enough: every lambda has the same one, and so do all the closures that one
function makes. The fingerprint must also be the same when the program is run again, or
after the function has run. So it covers code and settings, and leaves out whatever the
code may change.
"""

import dataclasses
import dis
import hashlib
import inspect
import operator
from collections.abc import Iterable, Iterator
from contextlib import suppress
from enum import Enum
from functools import partial
from numbers import Number
from pathlib import PurePath
from types import CodeType, FunctionType, NoneType
from typing import Any

from oihan._native import Move, Play, Position

# Values that cannot change, and whose repr says all about them.
_PLAIN = (Number, str, bytes, NoneType, Enum, PurePath, Move, Play, Position)
_GETTERS = (operator.attrgetter, operator.itemgetter, operator.methodcaller)

# Signs that a list or a dictionary may be a log or a cache, and not a setting.
_CHANGING_METHODS = {"add", "append", "extend", "insert", "setdefault", "update"}
_CHANGING_METHODS |= {"clear", "discard", "pop", "remove", "shuffle", "sort"}

# Settings are rarely nested more deeply, and Python's stack is short.
_MOST_LEVELS = 20


def fingerprint(function: object) -> str:
    """A short digest of a callable's code and settings."""
    walk = _Walk(opens_containers=False)
    description = walk.describe(function)
    if not walk.may_change_containers:
        description = _Walk(opens_containers=True).describe(function)
    return hashlib.sha256(description.encode()).hexdigest()[:16]


class _Walk:
    """One description of a callable and of all that it refers to."""

    def __init__(self, opens_containers: bool) -> None:
        self.opens_containers = opens_containers
        self.may_change_containers = False
        # Keeping the objects stops their ids from being used again.
        self.seen: dict[int, object] = {}

    def describe(self, value: object, level: int = 0) -> str:
        if isinstance(value, _PLAIN):
            return repr(value)
        if isinstance(value, _GETTERS):
            # Its arguments may be objects that show their address.
            return repr(value).partition(" at 0x")[0]

        kind = type(value).__qualname__
        if level > _MOST_LEVELS or id(value) in self.seen:
            return kind
        if not isinstance(value, tuple | frozenset | CodeType):
            self.seen[id(value)] = value

        parts = [self.describe(part, level + 1) for part in self._parts(value)]
        if isinstance(value, set | frozenset):
            parts.sort()
        return f"{kind}({', '.join(parts)})"

    def _parts(self, value: Any) -> Iterable[object]:
        if isinstance(value, tuple | frozenset):
            return value
        if isinstance(value, CodeType):
            self.may_change_containers |= _changes_containers(value)
            return [value.co_code, value.co_names, *value.co_consts]
        if isinstance(value, FunctionType):
            return _function_parts(value)
        if isinstance(value, partial):
            return [value.func, *value.args, *sorted(value.keywords.items())]
        if inspect.ismethod(value):
            return [value.__func__, *_settings(value.__self__)]
        if callable(value):
            return [getattr(value, "__name__", None), *_settings(value)]
        if dataclasses.is_dataclass(value):
            return _settings(value)
        return _contents(value) if self.opens_containers else ()


def _contents(container: Any) -> Iterable[object]:
    if isinstance(container, dict):
        return container.items()
    if isinstance(container, list | set):
        return container

    is_array_of_numbers = getattr(getattr(container, "dtype", None), "kind", "O") != "O"
    if is_array_of_numbers and hasattr(container, "tobytes"):
        return [hashlib.sha256(container.tobytes()).hexdigest()]
    return ()


def _function_parts(function: FunctionType) -> Iterator[object]:
    code = function.__code__
    yield code
    yield function.__defaults__
    yield from sorted((function.__kwdefaults__ or {}).items())

    read = _names(code, "LOAD_GLOBAL") - _names(code, "STORE_GLOBAL")
    for name in sorted(read):
        value = function.__globals__.get(name)
        # Other modules' functions are libraries, whose upgrade changes no player.
        is_own = getattr(value, "__globals__", None) is function.__globals__
        if is_own or not callable(value):
            yield value

    changing = _names(code, "STORE_DEREF")
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        # A cell is empty until the enclosing function has assigned to it.
        with suppress(ValueError):
            if name not in changing:
                yield cell.cell_contents


def _settings(instance: object) -> list[object]:
    """The methods' code, and the attributes that none but the constructor sets."""
    if isinstance(instance, type):
        return []

    methods = inspect.getmembers(type(instance), inspect.isfunction)
    codes = [method.__code__ for name, method in methods if name != "__init__"]
    changing = {name for code in codes for name in _names(code, "STORE_ATTR")}

    attributes = getattr(instance, "__dict__", {})
    names = sorted(attributes.keys() - changing)
    return [*codes, *((name, attributes[name]) for name in names)]


def _changes_containers(code: CodeType) -> bool:
    sets_an_item = any(step.opname == "STORE_SUBSCR" for step in _instructions(code))
    return sets_an_item or not _CHANGING_METHODS.isdisjoint(code.co_names)


def _names(code: CodeType, operation: str) -> set[str]:
    """The names that the code uses with this instruction."""
    return {step.argval for step in _instructions(code) if step.opname == operation}


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    """The code's own, and those of the lambdas and generators inside it."""
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)
