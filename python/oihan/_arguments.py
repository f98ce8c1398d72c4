"""The types and checks of arguments that every module takes."""

import os
import weakref
from collections.abc import Callable, Iterable
from typing import TypeVar, cast

Path = str | os.PathLike[str]

Progress = Callable[[int, int], object]
"""Called with the number done and the total."""

T = TypeVar("T")


def wrong_type(name: str, expected: str, value: object) -> TypeError:
    """The error for an argument that is not what it must be."""
    if isinstance(value, type):
        found = f"the class {value.__name__} itself"
    else:
        found = type(value).__name__
    return TypeError(f"{name} must be {expected}, not {found}")


def as_list(items: Iterable[T], name: str) -> list[T]:
    """Refuses a single text, which Python would take for a list of its letters."""
    if isinstance(items, str | bytes) or not hasattr(items, "__iter__"):
        raise wrong_type(name, "a list or another iterable", items)
    return list(items)


def weakly(function: T) -> T:
    """A function for the native module to keep, while its caller keeps it alive.

    Python's collector cannot see into native objects, so it would never free a cycle
    through one, such as a model that holds the engine that it evaluates for.
    """
    return function if function is None else cast(T, weakref.proxy(function))
