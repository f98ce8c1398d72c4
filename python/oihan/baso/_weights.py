"""What the engine learns about a variant from its own games."""

from oihan import _native
from oihan._arguments import Path, Progress, wrong_type
from oihan._native import Controls, Limits, Stop
from oihan.baso._variant import Variant, native_variant


class Weights:
    """A small network for one variant, for `Engine(weights=...)`.

    `learn` makes them. `source` is a file from `save`, or `bytes(weights)`.
    """

    def __init__(self, source: Path | bytes) -> None:
        self._weights = _native.BasoWeights(source)

    @classmethod
    def _wrap(cls, native: _native.BasoWeights) -> "Weights":
        weights = cls.__new__(cls)
        weights._weights = native
        return weights

    @staticmethod
    def untrained(variant: Variant | str) -> "Weights":
        """A guess from the rules alone: material, mobility and threats."""
        return Weights._wrap(_native.BasoWeights.untrained(native_variant(variant)))

    @property
    def variant(self) -> Variant:
        """The variant that they were made for."""
        return Variant._wrap(self._weights.variant())

    @property
    def values(self) -> dict[str, int]:
        """What each piece is worth in the units of a score, by its letter."""
        return dict(self._weights.values())

    def save(self, path: Path) -> None:
        """Writes them to a file in one step. Games and other work are not replaced."""
        self._weights.save(path)

    def __bytes__(self) -> bytes:
        return self._weights.to_bytes()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Weights) and bytes(self) == bytes(other)

    def __hash__(self) -> int:
        return hash(bytes(self))

    def __reduce__(self) -> tuple[type["Weights"], tuple[bytes]]:
        return Weights, (bytes(self),)

    def __repr__(self) -> str:
        return f"<Weights for {self.variant!r}>"


def learn(
    variant: Variant | str,
    *,
    time: float | None = None,
    games: int | None = None,
    threads: int = 1,
    seed: int = 0,
    start: Weights | None = None,
    progress: Progress | None = None,
    stop: Stop | None = None,
) -> Weights:
    """Teaches a network the variant from its own games, going on from `start` if given.

    It ends after `time` seconds or so many `games`, and after two minutes with neither.
    With `games` alone, a seed gives the same weights on any number of threads.
    `progress` gets the hundredths done, and 100.

    >>> variant = baso.Variant("rwbwr/ppppp/5/5/PPPPP/RWBWR w")
    >>> engine = baso.Engine(weights=baso.learn(variant, games=10))
    >>> board = baso.Board(variant=variant)
    >>> engine.play(board, nodes=1000) in board.legal_moves
    True
    """
    if start is None:
        start = Weights.untrained(variant)
    if not isinstance(start, Weights):
        raise wrong_type("start", "Weights", start)

    learnt = start._weights.learn(
        native_variant(variant),
        Limits(time=time),
        Controls(progress, stop),
        games=games,
        threads=threads,
        seed=seed,
    )
    return Weights._wrap(learnt)
