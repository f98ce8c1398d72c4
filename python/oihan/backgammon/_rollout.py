"""Rollout results and options."""

from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any, TypedDict

from oihan import _native
from oihan.backgammon._values import CubeDecision, Probabilities, cube_decision


class RolloutOptions(TypedDict, total=False):
    """The further keyword arguments of every kind of rollout."""

    plies: int
    """The depth at which checkers are played; 0 by default. Cube decisions use at least 1."""
    truncate: int | None
    """After this many turns a trial ends with the network's estimate."""
    variance_reduction: bool
    """Whether the luck of each roll is subtracted; true by default."""
    stop_at_database: bool
    """Whether a trial ends at a position that the bear-off databases know; true by default."""
    target_error: float | None
    """Ends the rollout once no standard error is above this. It is tested every 144 trials."""
    first_trial: int
    """The number of the first trial, for extending a rollout and then merging the two."""
    progress: "Callable[[Rollout], object] | None"
    """Called with the result so far every 144 trials."""
    stop: _native.Stop | None
    """Ends the rollout, which returns the trials that are finished."""
    executor: Executor | None
    """Shares the trials out, for the same result."""


@dataclass(frozen=True)
class Estimate(Probabilities):
    """What a rollout found for one alternative.

    `gap_std_error` is the standard error of the gap to the best alternative, which shared dice make small. `play` is
    `None` unless plays were rolled out.
    """

    equity: float
    std_error: float
    gap_std_error: float
    match_winning_chance: float | None
    play: _native.Play | None


class Rollout:
    """A finished or partial rollout, for the player on roll. `Rollout(data)` reads what `to_bytes` wrote.

    `equity`, `std_error` and the five probabilities are those of the first of `estimates`.
    """

    def __init__(self, data: bytes | _native.RolloutData) -> None:
        self._data = (
            data if isinstance(data, _native.RolloutData) else _native.RolloutData(data)
        )

    @property
    def position(self) -> _native.Position:
        """The position that was rolled out."""
        return self._data.position()

    @property
    def trials(self) -> int:
        """The number of finished trials."""
        return self._data.trials()

    @property
    def estimates(self) -> tuple[Estimate, ...]:
        """One for a position; one for each play, best first; or no double and then double/take."""
        plays = self._data.plays()
        found = [
            Estimate(
                a,
                b,
                c,
                d,
                e,
                equity,
                error,
                gap_error,
                chance,
                plays[index] if plays else None,
            )
            for index, (equity, error, gap_error, (a, b, c, d, e), chance) in enumerate(
                self._data.estimates()
            )
        ]
        return tuple(
            sorted(found, key=lambda estimate: -estimate.equity) if plays else found
        )

    @property
    def cube(self) -> CubeDecision | None:
        """The verdict, if a cube decision was rolled out."""
        raw = self._data.cube()
        return None if raw is None else cube_decision(raw)

    equity = property(lambda self: self.estimates[0].equity, doc="The mean equity.")
    std_error = property(
        lambda self: self.estimates[0].std_error, doc="Its standard error."
    )
    win = property(lambda self: self.estimates[0].win, doc="The chance of any win.")
    win_gammon = property(
        lambda self: self.estimates[0].win_gammon, doc="Of a gammon or backgammon."
    )
    win_backgammon = property(
        lambda self: self.estimates[0].win_backgammon, doc="Of a backgammon."
    )
    lose_gammon = property(
        lambda self: self.estimates[0].lose_gammon,
        doc="Of losing a gammon or backgammon.",
    )
    lose_backgammon = property(
        lambda self: self.estimates[0].lose_backgammon, doc="Of losing a backgammon."
    )

    def merge(self, other: "Rollout") -> "Rollout":
        """The trials of both. They must have the same position, options and engine, and no trial in common."""
        return Rollout(self._data.merged(other._data))

    def to_bytes(self) -> bytes:
        """The whole rollout in a versioned form."""
        return self._data.to_bytes()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rollout) and self.to_bytes() == other.to_bytes()

    def __hash__(self) -> int:
        return hash(self.to_bytes())

    def __reduce__(self) -> tuple[Any, ...]:
        return Rollout, (self.to_bytes(),)

    def __repr__(self) -> str:
        return f"<Rollout of {self.trials} trials: equity {self.equity:+.4f} ± {self.std_error:.4f}>"
