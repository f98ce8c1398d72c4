"""The backgammon engine's answers."""

from dataclasses import dataclass, field
from typing import Any, SupportsIndex

from oihan._native import Play, pack_ranking, unpack_ranking
from oihan._tables import Table, Tabular, figure, percent


@dataclass(frozen=True)
class Probabilities:
    """The chances of each result if the game is played to the end.

    As in GNU Backgammon, each includes the larger results of its kind.
    """

    win: float
    """The chance of any win."""
    win_gammon: float
    """The chance of winning a gammon or a backgammon."""
    win_backgammon: float
    """The chance of winning a backgammon."""
    lose_gammon: float
    """The chance of losing a gammon or a backgammon."""
    lose_backgammon: float
    """The chance of losing a backgammon."""

    def _chance_cells(self) -> dict[str, str]:
        return {
            "Win": percent(self.win),
            "W gam": percent(self.win_gammon),
            "W bg": percent(self.win_backgammon),
            "L gam": percent(self.lose_gammon),
            "L bg": percent(self.lose_backgammon),
        }


@dataclass(frozen=True)
class Evaluation(Probabilities, Tabular):
    """What a position is worth to one player. It prints as a table."""

    equity: float
    """The points expected for each unit on the cube.

    In a match it is normalised, so that a single win is 1 and a single loss is -1.
    """
    match_winning_chance: float | None
    """The equity as a chance of winning the match. For money it is `None`."""
    plies: int
    """The rolls looked ahead: by the search, or in each trial of the deep level."""
    std_error: float | None = field(default=None, kw_only=True)
    """The standard error of the equity, if the deep level rolled it out."""
    trials: int = field(default=0, kw_only=True)
    """The trials that the deep level played, or 0 for a search."""

    def _cells(self, loss: float | None = None) -> dict[str, str]:
        return {
            "Level": _level_name(self.plies, self.trials),
            "Equity": figure(self.equity, "+.3f"),
            "±": figure(self.std_error),
            "Loss": figure(loss),
            **self._chance_cells(),
            "Match": percent(self.match_winning_chance, decimals=2),
        }

    def _table(self) -> Table:
        return Table([self._cells()])


def _level_name(plies: int, trials: int) -> str:
    return f"{trials} trials" if trials else f"{plies}-ply"


@dataclass(frozen=True)
class RankedPlay(Evaluation):
    """A play with its worth to the player who makes it."""

    play: Play
    """The play."""
    gap_std_error: float | None = field(default=None, kw_only=True)
    """The standard error of its gap to the best play, if it was rolled out."""

    def _table(self) -> Table:
        return Table([{"Play": str(self.play), **self._cells()}])


class Ranking(Tabular, list[RankedPlay]):
    """A list of `RankedPlay`, the best first, that prints as a table.

    >>> plays = ["24/20", "8/5 6/5"]
    >>> print(bg.Engine().analyse(bg.Position(), dice=(3, 1), plays=plays))
    Play     Level  Equity   Loss    Win  W gam  W bg  L gam  L bg
    8/5 6/5  2-ply  +0...  0.000  5...
    24/20    2-ply  ...
    """

    def _table(self) -> Table:
        rows = [
            {"Play": str(ranked.play), **ranked._cells(self[0].equity - ranked.equity)}
            for ranked in self
        ]
        return Table(rows, note="" if rows else "There is no legal play.")

    def __reduce_ex__(self, protocol: SupportsIndex) -> str | tuple[Any, ...]:
        """One block of bytes is many times as fast as an object for each play."""
        packed = pack_ranking(self) if type(self) is Ranking else None
        if packed is None:
            return super().__reduce_ex__(protocol)
        return unpack_ranking, packed, vars(self) or None


@dataclass(frozen=True)
class CubeDecision(Probabilities, Tabular):
    """The cube decision of the player on roll. It prints as a table.

    The three equities are that player's, normalised so that a pass is 1.
    """

    no_double: float
    """The equity if the player rolls."""
    double_take: float
    """The equity if the player doubles and the opponent takes."""
    double_pass: float
    """The equity if the player doubles and the opponent passes."""
    action: str
    """The verdict, such as `Double, take` or `Too good to double, pass`.

    It is `No double, cube unavailable` when the player cannot usefully double.
    """
    should_double: bool
    """Whether doubling is right."""
    response: str | None
    """The right answer to a double: `take`, `pass` or `beaver`.

    It is `None` when the cube is unavailable, and then only `no_double` has a meaning.
    """
    match_winning_chances: tuple[float, ...] | None
    """In a match, the three equities as chances of winning it."""
    plies: int
    """The rolls looked ahead."""
    no_double_std_error: float | None = field(default=None, kw_only=True)
    """The standard error of `no_double`, if it was rolled out."""
    double_take_std_error: float | None = field(default=None, kw_only=True)
    """The standard error of `double_take`, if it was rolled out."""
    trials: int = field(default=0, kw_only=True)
    """The trials that were played, or 0 for a search."""

    def _table(self) -> Table:
        names = ["No double", "Double, take", "Double, pass"]
        equities = [self.no_double, self.double_take, self.double_pass]
        errors = [self.no_double_std_error, self.double_take_std_error, None]
        chances = self.match_winning_chances or [None] * len(names)

        rows = [
            {
                _level_name(self.plies, self.trials): name,
                "Equity": figure(equity, "+.3f"),
                "±": figure(error),
                "Match": percent(chance, decimals=2),
            }
            for name, equity, error, chance in zip(
                names, equities, errors, chances, strict=True
            )
        ]
        if self.response is None:
            del rows[1:]

        cells = self._chance_cells().items()
        odds = ", ".join(f"{heading} {cell}" for heading, cell in cells)
        return Table(rows, note=f"Best: {self.action}\n{odds}")
