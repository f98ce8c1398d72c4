"""The types and checks of arguments that every module takes."""

import os
from collections.abc import Callable, Iterable
from typing import TypeVar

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
