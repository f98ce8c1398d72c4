"""The answers for many positions, as tables."""

from __future__ import annotations

from dataclasses import fields
from itertools import chain
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from oihan.backgammon._values import CubeDecision, Probabilities, Ranking

if TYPE_CHECKING:
    from numpy.typing import NDArray

_CHANCES = tuple(chance.name for chance in fields(Probabilities))

_PLAY_FIGURES = ("equity", *_CHANCES, "match_winning_chance", "plies", "trials")
_PLAY_ERRORS = ("std_error", "gap_std_error")

_CUBE_FIGURES = (
    "no_double",
    "double_take",
    "double_pass",
    *_CHANCES,
    "plies",
    "trials",
)
_CUBE_ERRORS = ("no_double_std_error", "double_take_std_error")

_WORDS = ("play", "action", "response")
_WHOLE = ("item", "rank", "plies", "trials")


class _Table:
    def _columns(self) -> dict[str, list[Any]]:
        raise NotImplementedError

    def rows(self) -> list[dict[str, Any]]:
        """One flat dictionary for each row. `item` is its position's place, from 0."""
        columns = self._columns()
        rows = zip(*columns.values(), strict=True)
        return [dict(zip(columns, row, strict=False)) for row in rows]

    def arrays(self) -> dict[str, NDArray[Any]]:
        """The same as a NumPy array for each column, with NaN for a missing figure.

        It is the faster way to a `pandas.DataFrame`.
        """
        import numpy as np

        columns = self._columns()
        return {name: np.array(columns[name], _type_of(name)) for name in columns}


def _type_of(column: str) -> type:
    if column == "should_double":
        return bool
    return object if column in _WORDS else int if column in _WHOLE else float


def _attributes(items: list[Any], *names: str) -> dict[str, list[Any]]:
    return {name: list(map(attrgetter(name), items)) for name in names}


class Rankings(_Table, list[Ranking]):
    """A list with a `Ranking` for each position. As a table it has a row for each play.

    Besides a `RankedPlay`'s figures, a row has the play's notation, its `rank` from 1,
    and its `loss` to the best.

    >>> positions = [bg.Position().with_dice(dice) for dice in ("31", "65")]
    >>> table = bg.Engine().analyse_many(positions, plies=0).arrays()
    >>> list(table["play"][table["rank"] == 1])
    ['8/5 6/5', '24/13']
    """

    def _columns(self) -> dict[str, list[Any]]:
        plays = list(chain.from_iterable(self))
        return {
            "item": [item for item, ranking in enumerate(self) for _ in ranking],
            "rank": [rank for ranking in self for rank in range(1, len(ranking) + 1)],
            "play": [str(ranked.play) for ranked in plays],
            "loss": [each[0].equity - play.equity for each in self for play in each],
            **_attributes(plays, *_PLAY_FIGURES, *_PLAY_ERRORS),
        }


class CubeDecisions(_Table, list[CubeDecision]):
    """A list with a `CubeDecision` for each position, which is a row of its table.

    >>> bg.Engine().cube_many([bg.Position()], plies=0).rows()[0]["action"]
    'No double, take'
    """

    def _columns(self) -> dict[str, list[Any]]:
        verdict = ("action", "should_double", "response")
        return {
            "item": list(range(len(self))),
            **_attributes(self, *verdict, *_CUBE_FIGURES, *_CUBE_ERRORS),
        }
