"""The engine's answers."""

from dataclasses import dataclass

from oihan import _native


@dataclass(frozen=True)
class Probabilities:
    """The chances of each result if the game is played to the end. As in GNU Backgammon, they are cumulative."""

    win: float
    win_gammon: float
    win_backgammon: float
    lose_gammon: float
    lose_backgammon: float


@dataclass(frozen=True)
class Evaluation(Probabilities):
    """What a position is worth to one player.

    `equity` is for each unit on the cube. In a match it is normalised, so that a single win is 1 and a single loss -1,
    and `match_winning_chance` says the same as a chance; for money that is `None`. `plies` is the depth searched.
    """

    equity: float
    match_winning_chance: float | None
    plies: int


@dataclass(frozen=True)
class RankedPlay(Evaluation):
    """A play with its worth to the player who makes it."""

    play: _native.Play


@dataclass(frozen=True)
class CubeDecision(Probabilities):
    """The cube decision of the player on roll. The three equities are that player's, normalised so that a pass is 1.

    `action` is the verdict, such as `Double, take`, `No redouble, take` or `Too good to double, pass`; it is
    `No double, cube unavailable` when the player cannot usefully double. `response` is `take`, `pass` or `beaver`. In a
    match, `match_winning_chances` has the three equities as chances.
    """

    no_double: float
    double_take: float
    double_pass: float
    action: str
    should_double: bool
    response: str
    match_winning_chances: tuple[float, ...] | None
    plies: int


def ranking(raw: "list[tuple[_native.Play, _native._Values]]") -> list[RankedPlay]:
    return [RankedPlay(*values, play) for play, values in raw]


def cube_decision(raw: "_native._CubeValues") -> CubeDecision:
    chances, match = raw[6], raw[7]
    win, gammon, backgammon, gammoned, backgammoned = chances
    return CubeDecision(
        win,
        gammon,
        backgammon,
        gammoned,
        backgammoned,
        *raw[:6],
        match and tuple(match) or None,
        raw[8],
    )
