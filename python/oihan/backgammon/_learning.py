"""Training an evaluator of one's own, and searching with it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from oihan import _native
from oihan._arguments import wrong_type
from oihan._native import Position
from oihan.backgammon._positions import as_positions
from oihan.errors import InvalidOptionError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

Evaluator = Callable[["NDArray[np.float32]"], "ArrayLike"]

_PLAYERS = 2
_PLACES = 26
_CHANCES = 5


def checker_counts(positions: Iterable[Position | str]) -> NDArray[np.float32]:
    """The positions' `checkers` as one array, indexed by position, player and place.

    The player on roll comes first. Each has 26 places, counted from their own side:
    borne off, points 1 to 24, and the bar.

    >>> counts = bg.checker_counts([bg.Position()])
    >>> counts.shape, int(counts[0, 0, 6])
    ((1, 2, 26), 5)
    """
    return _as_array(_native.checker_counts(as_positions(positions)))


def _as_array(counts: bytes) -> NDArray[np.float32]:
    import numpy as np

    # Floats are what networks take, and unlike bytes they can be subtracted safely.
    numbers = np.frombuffer(counts, dtype=np.uint8).astype(np.float32)
    return numbers.reshape(-1, _PLAYERS, _PLACES)


def native_evaluator(evaluator: Evaluator) -> Callable[[bytes], bytes]:
    """The evaluator, taking and giving its arrays as bytes."""
    import numpy as np

    if not callable(evaluator):
        raise wrong_type("evaluator", "callable", evaluator)

    def evaluate(data: bytes) -> bytes:
        counts = _as_array(data)
        answer = evaluator(counts)

        chances = np.asarray(answer)
        if chances.dtype.kind not in "biuf":
            raise wrong_type("the evaluator's answer", "an array of numbers", answer)
        if chances.shape != (len(counts), _CHANCES):
            raise InvalidOptionError(
                f"the evaluator's answer must have the shape {len(counts), _CHANCES}, "
                f"not {chances.shape}"
            )
        return chances.astype("<f4").tobytes()

    return evaluate
