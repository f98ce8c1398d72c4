"""The backgammon engine's answers."""

from dataclasses import dataclass

from oihan._native import Play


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


@dataclass(frozen=True)
class Evaluation(Probabilities):
    """What a position is worth to one player."""

    equity: float
    """The points expected for each unit on the cube.

    In a match it is normalised, so that a single win is 1 and a single loss is -1.
    """
    match_winning_chance: float | None
    """The equity as a chance of winning the match. For money it is `None`."""
    plies: int
    """The depth searched."""


@dataclass(frozen=True)
class RankedPlay(Evaluation):
    """A play with its worth to the player who makes it."""

    play: Play
    """The play."""


@dataclass(frozen=True)
class CubeDecision(Probabilities):
    """The cube decision of the player on roll.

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
    response: str
    """The right answer to a double: `take`, `pass` or `beaver`."""
    match_winning_chances: tuple[float, ...] | None
    """In a match, the three equities as chances of winning it."""
    plies: int
    """The depth searched."""
