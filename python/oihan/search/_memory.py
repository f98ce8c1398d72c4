"""Keeping what one search has learnt for the next."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from weakref import WeakValueDictionary

from oihan import _native
from oihan._arguments import wrong_type
from oihan.search._game import Methods

# The games that have given an outcome other than 1, 0 and -1. They go by their `id`,
# since a game need not be hashable.
_WITH_MARGINS: WeakValueDictionary[int, object] = WeakValueDictionary()


@dataclass(frozen=True)
class Purpose:
    """What a searcher was made for. It serves again only for the same."""

    game: object
    driver: str
    options: object = None

    def is_same(self, other: "Purpose") -> bool:
        return (
            self.game is other.game
            and self.driver == other.driver
            and self.options == other.options
        )


@dataclass(frozen=True)
class _Kept:
    purpose: Purpose
    variant: str | None
    searcher: _native.Searcher


class Memory:
    """Carries the game's answers, and the table or tree, from one search to the next.

    Pass the same one as `memory` for each move of a game. It starts afresh when the
    game object, the kind of search or its options change, and after an exception.

    >>> memory = search.Memory()
    >>> first = search.solve(nim, 200, memory=memory)
    >>> search.solve(nim, 199, memory=memory).nodes < first.nodes / 10
    True
    """

    def __init__(self) -> None:
        self._kept: _Kept | None = None

    def clear(self) -> None:
        """Forgets everything, as is needed once the game or evaluator has changed."""
        self._kept = None

    def __reduce__(self) -> tuple[type["Memory"], tuple[()]]:
        """A copy is empty, so that a player with a memory can go to another process."""
        return Memory, ()


@contextmanager
def borrow(
    memory: Memory | None, purpose: Purpose, methods: Methods
) -> Iterator[_native.Searcher]:
    """A searcher, which the memory gets back if no exception is raised."""
    if memory is None:
        memory = Memory()
    if not isinstance(memory, Memory):
        raise wrong_type("memory", "search.Memory()", memory)

    # Meanwhile, a search on another thread or in a callback finds the memory empty.
    kept, memory._kept = memory._kept, None
    if not (kept and kept.purpose.is_same(purpose) and kept.variant == methods.variant):
        kept = _Kept(purpose, methods.variant, _new_searcher(purpose, methods))

    had_margins = kept.searcher.has_margins
    yield kept.searcher

    memory._kept = kept
    if kept.searcher.has_margins and not had_margins:
        # Not every object can be referred to weakly.
        with suppress(TypeError):
            _WITH_MARGINS[id(purpose.game)] = purpose.game


def _new_searcher(purpose: Purpose, methods: Methods) -> _native.Searcher:
    methods.has_margins |= id(purpose.game) in _WITH_MARGINS
    return _native.Searcher(methods, has_playouts=purpose.driver == "mcts")
