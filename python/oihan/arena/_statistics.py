"""What a tournament's games show."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Interval:
    """A mean with its 95% confidence interval."""

    mean: float
    """The estimate."""
    low: float
    """The lower end of the interval."""
    high: float
    """The upper end of the interval."""
    std_error: float
    """The standard error of the mean."""


@dataclass(frozen=True)
class Matchup:
    """One player's results against another, over the finished pairs of games."""

    players: tuple[str, str]
    """The names. Every figure is for the first."""
    wins: int
    """The games won."""
    draws: int
    """The games drawn."""
    losses: int
    """The games lost."""
    forfeits: tuple[int, int]
    """The games that each player lost by a fault."""
    pentanomial: tuple[int, ...]
    """How many pairs of games scored 0, ½, 1, 1½ and 2."""
    score: Interval
    """The share of the points, from 0 to 1."""
    elo: Interval
    """The same as a difference in Elo rating."""
    los: float
    """The likelihood of superiority: the chance that the first player is stronger."""
    points: Interval | None
    """In money play, the points won for each game."""
    luck_adjusted: Interval | None
    """The points, or else the score, without the luck of the dice."""
    seconds_per_move: tuple[float, float]
    """Each player's mean thinking time."""
    normalised_elo: Interval | None = None
    """The lead in standard deviations, scaled to look like Elo.

    Unlike Elo, it does not shrink where draws are common. Old pickles have `None`.
    """
    repeated_pairs: int = 0
    """The pairs in which a game repeats an earlier one. They count as no evidence."""


@dataclass(frozen=True)
class Rating:
    """One player's strength, from all their games."""

    name: str
    """The player's name."""
    elo: float
    """Elo above the players' average."""
    margin: float
    """Half the width of that rating's 95% interval."""
    games: int
    """The games played."""
    score: float
    """The share of the points, from 0 to 1."""


@dataclass(frozen=True)
class SprtState:
    """Where a sequential test stands. See `Sprt`."""

    llr: float
    """The log-likelihood ratio: the evidence for `elo1` over `elo0`."""
    lower: float
    """At or below this, `H0` is accepted."""
    upper: float
    """At or above this, `H1` is accepted."""
    pairs: int
    """The pairs of games counted."""
    accepted: str | None
    """`H0` for `elo0`, `H1` for `elo1`, or `None` while it is open."""
    exhausted: bool = False
    """Whether it was given up undecided, because the games only repeated."""


@dataclass(frozen=True)
class Standings:
    """The statistics part of the way through a tournament."""

    games: int
    """The games finished."""
    matchups: tuple[Matchup, ...]
    """The results of each two players who met."""
    ratings: tuple[Rating, ...]
    """A rating for each player, the best first."""
    sprt: SprtState | None
    """The sequential test, if there is one."""
