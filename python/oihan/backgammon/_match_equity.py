"""Match equity tables."""

from collections.abc import Sequence
from dataclasses import dataclass

from oihan import _native
from oihan._arguments import Path


@dataclass(frozen=True)
class MatchEquityTable:
    """The chance of winning a match from each score.

    >>> table = bg.MatchEquityTable.load()
    >>> round(table.pre_crawford[0][1], 2)  # 1 point away against 2
    0.68
    """

    pre_crawford: Sequence[Sequence[float]]
    """`[i][j]` is the chance of a player who needs `i + 1` points against `j + 1`."""
    post_crawford: Sequence[float]
    """`[i]` is the chance of a trailer who needs `i + 1` after the Crawford game."""

    @classmethod
    def load(cls, path: Path | None = None) -> "MatchEquityTable":
        """Reads GNU Backgammon's XML. With no path, it is the Kazaross XG2 table."""
        table = _native.load_table(path)
        return cls(table.pre_crawford, table.post_crawford)
