"""A player's tools for studying one position."""

from dataclasses import dataclass, field

from oihan import _native
from oihan._native import Play, Position
from oihan.backgammon._positions import as_position


@dataclass(frozen=True, kw_only=True)
class Drawn:
    """A result that prints as a table, and draws itself in notebooks."""

    _text: str = field(repr=False, compare=False)
    _html: str = field(repr=False, compare=False)

    def __str__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        return self._html


@dataclass(frozen=True)
class PlayedRoll:
    """One roll, played as well as the engine can."""

    dice: tuple[int, int]
    """The roll, higher die first."""
    play: Play
    """Its best play."""
    equity: float
    """The equity after that play, for the player who makes it."""
    luck: float
    """How much better that is than the mean of all rolls."""


@dataclass(frozen=True)
class RollMap(Drawn):
    """The equity after each roll. It prints and draws itself as a 6×6 map."""

    equity: float
    """The mean over the 36 throws: the equity of rolling without a double."""
    rolls: tuple[PlayedRoll, ...]
    """One for each of the 21 different rolls."""


@dataclass(frozen=True)
class MarketLoser:
    """A roll and a reply after which the opponent would pass a double."""

    dice: tuple[int, int]
    """The player's roll."""
    reply: tuple[int, int]
    """The opponent's."""
    ways: int
    """How many of the 1,296 pairs of throws give these two rolls."""
    double_take: float | None
    """What a take would then be worth to the doubler; `None` if the game is won."""


@dataclass(frozen=True)
class MarketLosers(Drawn):
    """What a player risks by not doubling. It prints and draws itself as a table."""

    share: float
    """The chance of losing the market, from 0 to 1."""
    sequences: tuple[MarketLoser, ...]
    """The rolls and replies that lose it."""


@dataclass(frozen=True)
class CubeAtScore:
    """The cube decision at one score."""

    away: int
    """The points that the player on roll needs."""
    opponent_away: int
    """The points that the opponent needs. With 1, the Crawford game is over."""
    verdict: str
    """The decision in words, such as `Double, take`."""
    doubles: bool
    """Whether the player should double."""
    passes: bool
    """Whether the opponent should pass."""
    no_double: float
    """The equity of rolling without a double."""
    double_take: float | None
    """The equity of a double that is taken, or `None` when the cube is dead."""


@dataclass(frozen=True)
class CubeByScore(Drawn):
    """One position's cube decision at each score. It prints and draws as a table."""

    scores: tuple[CubeAtScore, ...]
    """By the points that the player needs, and then by the opponent's."""


@dataclass(frozen=True)
class TakePoint:
    """One player's figures at one value of the cube. Take points assume no gammons."""

    dead_take_point: float | None
    """The winning chance needed to take a double, and never redouble.

    It is `None` if the opponent cannot usefully double.
    """
    live_take_point: float | None
    """The same, if every redouble comes at the best moment. The truth is in between."""
    gammon_value: float
    """What a gammon gains over a win, as a share of what a win gains over a loss."""
    backgammon_value: float
    """The same for a backgammon."""


@dataclass(frozen=True)
class CubeLevel:
    """Both players' figures at one value of the cube."""

    cube: int
    """The value of the cube."""
    mover: TakePoint
    """The figures of the player on roll."""
    opponent: TakePoint
    """The opponent's."""


@dataclass(frozen=True)
class TakePoints(Drawn):
    """Take points and gammon values at a score. It prints and draws as a table."""

    cubes: tuple[CubeLevel, ...]
    """The cube as it stands, and then each of up to three doubles that could follow."""


@dataclass(frozen=True)
class PipCount:
    """How far one side is from bearing off."""

    pips: int
    """The plain pip count."""
    mean_rolls: float
    """The rolls needed on average."""
    effective_pips: float
    """The pips that those rolls add up to."""
    wastage: float
    """The pips that are rolled but not used."""


@dataclass(frozen=True)
class EffectivePips(Drawn):
    """Both sides' pip counts with their wastage. It prints and draws as a table."""

    mover: PipCount
    """The player on roll."""
    opponent: PipCount
    """The opponent."""


def effective_pips(position: Position | str) -> EffectivePips:
    """The pip counts of a race, with the pips that bearing off will waste.

    >>> one_roll = bg.Position.from_checkers({1: 2}, {6: 15})
    >>> count = bg.effective_pips(one_roll).mover
    >>> count.pips, round(count.effective_pips, 2)
    (2, 8.17)
    """
    return _native.effective_pips(as_position(position))
