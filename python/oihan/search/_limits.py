"""Reading an iterable that may never end."""

from collections.abc import Iterable
from itertools import islice
from typing import TypeVar

from oihan.errors import InvalidGameError, OihanError

T = TypeVar("T")

MAX_ITEMS = 1_000_000


def bounded(
    items: Iterable[T], name: str, error: type[OihanError] = InvalidGameError
) -> list[T]:
    """The items, unless there are so many that they would fill the memory."""
    first = list(islice(items, MAX_ITEMS + 1))
    if len(first) > MAX_ITEMS:
        raise error(f"{name} must give at most {MAX_ITEMS} items, but gave more")
    return first
