"""Keeping what one search has learnt for the next."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from oihan._arguments import wrong_type
from oihan.errors import InvalidOptionError

T = TypeVar("T")


@dataclass(frozen=True)
class Purpose:
    """What a searcher was made for. It serves again only for the same."""

    game: object
    driver: str
    options: object = None

    def refined(self, detail: object) -> "Purpose":
        return replace(self, options=(self.options, detail))

    def is_same(self, other: "Purpose") -> bool:
        return (
            self.game is other.game
            and self.driver == other.driver
            and self.options == other.options
        )


@dataclass(frozen=True)
class _Kept:
    purpose: Purpose
    searcher: Any


class Memory:
    """Carries the game's answers, and the table or tree, from one search to the next.

    Pass the same one as `memory` for each move of a game. It starts afresh when the
    game object, the kind of search or its options change, and after an exception.
    It serves one search at a time, and can be pickled only while it is empty.

    >>> memory = search.Memory()
    >>> first = search.solve(nim, 200, memory=memory)
    >>> search.solve(nim, 199, memory=memory).nodes < first.nodes / 10
    True
    """

    def __init__(self) -> None:
        self._kept: _Kept | None = None
        self._in_use = threading.Lock()

    def clear(self) -> None:
        """Forgets everything, as is needed once the game or evaluator has changed."""
        self._kept = None

    def __reduce__(self) -> tuple[type["Memory"], tuple[()]]:
        if self._kept is not None:
            raise TypeError(
                "cannot pickle or copy a search.Memory that has been used, since its "
                "tables would be lost; call its clear() first"
            )
        return Memory, ()


@contextmanager
def borrow(
    memory: Memory | None, purpose: Purpose, new_searcher: Callable[[], T]
) -> Iterator[T]:
    """A searcher, which the memory keeps unless an exception leaves it half updated."""
    if memory is None:
        memory = Memory()
    if not isinstance(memory, Memory):
        raise wrong_type("memory", "search.Memory()", memory)
    if not memory._in_use.acquire(blocking=False):
        raise InvalidOptionError(
            "invalid option: the memory is in use by another search; "
            "give each thread, and each search inside another, a Memory of its own"
        )

    try:
        kept = memory._kept
        if kept is None or not kept.purpose.is_same(purpose):
            kept = memory._kept = _Kept(purpose, new_searcher())
        yield kept.searcher
    except BaseException:
        memory.clear()
        raise
    finally:
        memory._in_use.release()
