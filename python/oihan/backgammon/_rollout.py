"""The results of rollouts."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from oihan._arguments import Path, wrong_type
from oihan._native import Play, Position, RolloutData
from oihan._tables import Table, Tabular, figure, percent
from oihan.backgammon._values import CubeDecision, Probabilities


@dataclass(frozen=True)
class Estimate(Probabilities):
    """What a rollout found for one alternative."""

    equity: float
    """The mean equity."""
    std_error: float
    """The standard error of that mean."""
    gap_std_error: float
    """The standard error of the gap to the best alternative."""
    match_winning_chance: float | None
    """The equity as a chance of winning the match. For money it is `None`."""
    play: Play | None
    """The play, if plays were rolled out."""
    trials: int | None = field(default=None, kw_only=True)
    """Its trials, which `drop_hopeless` may cut short. Old pickles have `None`."""


class Rollout(Tabular):
    """A finished or partial rollout, for the player on roll. It prints as a table.

    `equity`, `std_error` and the five probabilities are those of the first of
    `estimates`. `Rollout(data)` reads what `to_bytes` wrote.

    >>> engine = bg.Engine()
    >>> first = engine.rollout(bg.Position(), trials=36, truncate=4)
    >>> more = engine.rollout(bg.Position(), trials=36, truncate=4, first_trial=36)
    >>> first.merge(more).trials
    72
    """

    def __init__(self, data: bytes | RolloutData) -> None:
        self._data = data if isinstance(data, RolloutData) else RolloutData(data)

    @property
    def position(self) -> Position:
        """The position that was rolled out."""
        return self._data.position()

    @property
    def trials(self) -> int:
        """The number of finished trials."""
        return self._data.trials()

    @property
    def evaluator_name(self) -> str | None:
        """The `evaluator_name` of the engine that played it."""
        return self._data.evaluator_name()

    @cached_property
    def estimates(self) -> tuple[Estimate, ...]:
        """What was found for each alternative.

        A position has one. Plays come best first. A cube decision has no double, and
        then double and take.
        """
        return self._data.estimates()

    @property
    def cube(self) -> CubeDecision | None:
        """The verdict, if a cube decision was rolled out and a trial has finished."""
        return self._data.cube()

    @property
    def equity(self) -> float:
        """The mean equity."""
        return self.estimates[0].equity

    @property
    def std_error(self) -> float:
        """The standard error of that mean."""
        return self.estimates[0].std_error

    @property
    def win(self) -> float:
        """The chance of any win."""
        return self.estimates[0].win

    @property
    def win_gammon(self) -> float:
        """The chance of winning a gammon or a backgammon."""
        return self.estimates[0].win_gammon

    @property
    def win_backgammon(self) -> float:
        """The chance of winning a backgammon."""
        return self.estimates[0].win_backgammon

    @property
    def lose_gammon(self) -> float:
        """The chance of losing a gammon or a backgammon."""
        return self.estimates[0].lose_gammon

    @property
    def lose_backgammon(self) -> float:
        """The chance of losing a backgammon."""
        return self.estimates[0].lose_backgammon

    def merge(self, other: "Rollout") -> "Rollout":
        """The trials of both.

        They must have the same position, options and engine, and no trial in common.
        An evaluator of your own must have had a name.
        """
        if not isinstance(other, Rollout):
            raise wrong_type("other", "a Rollout", other)
        return Rollout(self._data.merged(other._data))

    def with_evaluator_name(self, name: str) -> "Rollout":
        """Declares that the unnamed evaluator which played it is now called `name`.

        The result can be merged, and extended by an engine with that `evaluator_name`.
        """
        return Rollout(self._data.with_evaluator_name(name))

    def to_bytes(self) -> bytes:
        """The whole rollout, in a form that later versions can read."""
        return self._data.to_bytes()

    @classmethod
    def load(cls, path: Path) -> "Rollout":
        """Reads what `save`, the option `file` or the `oihan` command wrote."""
        return cls(RolloutData.load(path))

    def save(self, path: Path) -> None:
        """Writes the whole rollout, replacing the file in one step.

        It is refused while a rollout is running on that file.
        """
        self._data.save(path)

    def _table(self) -> Table:
        if self.trials == 0:
            return Table([], note="No trial has finished.")
        if (cube := self.cube) is not None:
            return cube._table()
        return Table([self._row(estimate) for estimate in self.estimates])

    def _row(self, estimate: Estimate) -> dict[str, str]:
        is_behind = estimate is not self.estimates[0]
        return {
            "Play": "" if estimate.play is None else str(estimate.play),
            "Trials": str(estimate.trials),
            "Equity": figure(estimate.equity, "+.3f"),
            "±": figure(estimate.std_error),
            "Loss": figure(self.equity - estimate.equity) if is_behind else "",
            "Loss ±": figure(estimate.gap_std_error) if is_behind else "",
            **estimate._chance_cells(),
            "Match": percent(estimate.match_winning_chance, decimals=2),
        }

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rollout) and self.to_bytes() == other.to_bytes()

    def __hash__(self) -> int:
        return hash(self.to_bytes())

    def __reduce__(self) -> tuple[Any, ...]:
        return Rollout, (self.to_bytes(),)

    def __repr__(self) -> str:
        equity = f"{self.equity:+.4f} ± {self.std_error:.4f}"
        return f"<Rollout of {self.trials} trials: equity {equity}>"
