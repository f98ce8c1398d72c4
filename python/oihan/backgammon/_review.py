"""The review of a match."""

import json
from dataclasses import dataclass, field, fields
from typing import Any

from oihan import _native
from oihan._arguments import Path
from oihan._review import Report
from oihan.backgammon._match import Match
from oihan.errors import InvalidFileError


@dataclass(frozen=True)
class Performance:
    """How one player did."""

    name: str
    """The player's name."""
    decisions: int
    """The decisions that count, as in eXtreme Gammon: not forced or obvious ones."""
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
    checker_decisions: int | None = None
    """The checker plays that count. Reviews pickled by 0.1.0 lack this and the rest."""
    double_decisions: int | None = None
    """The decisions whether to double that count."""
    take_decisions: int | None = None
    """The answers to doubles."""
    checker_rating: float | None = None
    """PR for checker play alone, if any play counts."""
    cube_rating: float | None = None
    """PR for the cube alone, if any decision counts."""


@dataclass(frozen=True)
class Review(Report):
    """Every decision of a match, judged.

    `str(review)` is a summary, and a notebook shows the HTML report.

    >>> review = bg.Engine().review(bg.read_match("club.mat"), plies=1)
    >>> worst = max(review.rows(), key=lambda row: row["loss"])
    >>> worst["name"], worst["played"], worst["best"]
    ('José', 'pass', 'take')
    """

    _match: Match | None = field(default=None, repr=False, compare=False)
    _file: str = field(default="", repr=False, compare=False)

    @property
    def players(self) -> tuple[Performance, ...]:
        """Both players' totals."""
        players = json.loads(self._json)["players"]
        return tuple(_performance(player) for player in players)

    def decisions(self) -> list[dict[str, Any]]:
        """`rows` with two more keys, which show why each decision was right or wrong.

        `candidates` lists the best few choices with their equities, losses and chances.
        `cube` has the three equities of a cube decision.
        """
        return list(json.loads(self._json)["decisions"])

    def save_csv(self, path: Path) -> None:
        """Writes every decision as a row for a spreadsheet."""
        _native.write_export(path, self._data().to_csv(self._file))

    def save_cards(
        self, path: Path, *, player: str | None = None, min_loss: float | None = None
    ) -> None:
        """Writes the mistakes as flash cards, which Anki imports.

        `player` keeps only one player's. A card needs a loss of `min_loss`, which is by
        default that of an error.
        """
        cards = _native.Cards(player=player, min_loss=min_loss)
        _native.write_export(path, self._data().to_cards(cards))

    def _data(self) -> _native.ReviewData:
        if self._match is None:
            raise InvalidFileError(
                "a review pickled by 0.1.0 has no candidates to export"
            )
        return _native.ReviewData(self._json, self._match._record)


def _performance(totals: dict[str, Any]) -> Performance:
    """A review keeps the JSON of the version that made it, with fewer or more keys."""
    names = totals.keys() & {known.name for known in fields(Performance)}
    return Performance(**{name: totals[name] for name in names})
