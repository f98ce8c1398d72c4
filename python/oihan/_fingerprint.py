"""Telling callables apart, so that a file is not resumed with another function.

A name is not enough: every lambda has the same one, and so do all the closures that one
function makes. The fingerprint must also be the same when the program is run again, or
after the function has run. So it covers code and plain settings, and leaves out
whatever can change.
"""

import dis
import hashlib
import inspect
from collections.abc import Iterable, Iterator
from contextlib import suppress
from enum import Enum
from functools import partial
from pathlib import PurePath
from types import CodeType, FunctionType

_PLAIN = (bool, int, float, str, bytes, Enum, PurePath, type(None))

# Settings are rarely nested more deeply, and a closure can contain itself.
_MOST_LEVELS = 6


def fingerprint(function: object) -> str:
    """A short digest of a callable's code and settings."""
    description = repr(_describe(function, _MOST_LEVELS))
    return hashlib.sha256(description.encode()).hexdigest()[:16]


def _describe(value: object, levels: int) -> object:
    if isinstance(value, _PLAIN):
        return value
    if isinstance(value, frozenset):
        return sorted(repr(_describe(item, levels - 1)) for item in value)

    parts = _parts(value) if levels > 0 else ()
    return [type(value).__qualname__, *(_describe(part, levels - 1) for part in parts)]


def _parts(value: object) -> Iterable[object]:
    if isinstance(value, tuple):
        return value
    if isinstance(value, CodeType):
        return [value.co_code, value.co_names, *value.co_consts]
    if isinstance(value, FunctionType):
        return _function_parts(value)
    if isinstance(value, partial):
        return [value.func, *value.args, *sorted(value.keywords.items())]
    if inspect.ismethod(value):
        return [value.__func__, *_settings(value.__self__)]
    if callable(value):
        return [getattr(value, "__name__", None), *_settings(value)]
    return ()


def _function_parts(function: FunctionType) -> Iterator[object]:
    code = function.__code__
    yield code
    yield function.__defaults__
    yield from sorted((function.__kwdefaults__ or {}).items())

    changing = _assigned([function], "STORE_GLOBAL")
    for name in code.co_names:
        value = function.__globals__.get(name)
        if isinstance(value, _PLAIN) and name not in changing:
            yield value

    changing = _assigned([function], "STORE_DEREF")
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        # A cell is empty until the enclosing function has assigned to it.
        with suppress(ValueError):
            if name not in changing:
                yield cell.cell_contents


def _settings(instance: object) -> list[tuple[str, object]]:
    """The attributes that no method but the constructor sets."""
    if isinstance(instance, type):
        return []

    methods = inspect.getmembers(type(instance), inspect.isfunction)
    later = [method for name, method in methods if name != "__init__"]
    changing = _assigned(later, "STORE_ATTR")

    attributes = getattr(instance, "__dict__", {})
    return sorted(item for item in attributes.items() if item[0] not in changing)


def _assigned(functions: Iterable[FunctionType], operation: str) -> set[str]:
    """The names that the functions assign to with this instruction."""
    return {
        instruction.argval
        for function in functions
        for instruction in dis.get_instructions(function)
        if instruction.opname == operation
    }
