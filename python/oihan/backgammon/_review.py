"""The review of a match."""

import json
from dataclasses import dataclass, fields
from typing import Any

from oihan._review import Report


@dataclass(frozen=True)
class Performance:
    """How one player did."""

    name: str
    """The player's name."""
    decisions: int
    """The decisions faced. Forced plays and obvious no-doubles do not count."""
    errors: int
    """The decisions that lost 0.02 or more."""
    blunders: int
    """The decisions that lost 0.08 or more."""
    checker_loss: float
    """The equity lost by checker plays."""
    cube_loss: float
    """The equity lost by cube decisions."""
    error_rate: float
    """The thousandths of equity lost for each decision."""
    performance_rating: float
    """Half the error rate, which players call PR."""
    luck: float
    """The equity that the dice gave."""


class Review(Report):
    """Every decision of a match, judged.

    `str(review)` is a summary, and a notebook shows the HTML report.

    >>> review = bg.Engine().review(bg.read_match("club.mat"), plies=1)
    >>> worst = max(review.rows(), key=lambda row: row["loss"])
    >>> worst["name"], worst["played"], worst["best"]
    ('José', 'pass', 'take')
    """

    @property
    def players(self) -> tuple[Performance, ...]:
        """Both players' totals."""
        players = json.loads(self._json)["players"]
        return tuple(_performance(player) for player in players)


def _performance(totals: dict[str, Any]) -> Performance:
    """A review keeps the JSON of the version that made it, with fewer or more keys."""
    names = totals.keys() & {field.name for field in fields(Performance)}
    return Performance(**{name: totals[name] for name in names})
