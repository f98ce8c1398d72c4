"""Figures with their 95% intervals."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from study.games import Pair

# Standard errors on each side of a 95% interval.
Z_95 = 1.96
ELO_PER_LOGIT = 400 / math.log(10)

# For a 95% interval, Agresti and Coull add this many events, and as many non-events.
ADDED_EVENTS = 2

BOOTSTRAP_SAMPLES = 500
# Newton's method settles in about half as many.
NEWTON_STEPS = 12
# Keeps the fit finite when there are very few games, and is too small to matter else.
RIDGE = 0.1


@dataclass(frozen=True)
class Estimate:
    value: float
    margin: float

    @property
    def low(self) -> float:
        return self.value - self.margin

    def __sub__(self, other: "Estimate") -> "Estimate":
        """The two must come from different games."""
        return Estimate(self.value - other.value, math.hypot(self.margin, other.margin))

    def __format__(self, style: str) -> str:
        return f"{self.value:{style}} ± {self.margin:{style.lstrip('+')}}"


def mean(values: Sequence[float]) -> Estimate:
    standard_error = float(np.std(values, ddof=1)) / math.sqrt(len(values))
    return Estimate(float(np.mean(values)), Z_95 * standard_error)


def percentage(events: Sequence[bool]) -> Estimate:
    """The margin is Agresti and Coull's, which is not zero when nothing happened."""
    count = len(events) + 2 * ADDED_EVENTS
    share = (sum(events) + ADDED_EVENTS) / count
    margin = Z_95 * math.sqrt(share * (1 - share) / count)
    return Estimate(100 * sum(events) / len(events), 100 * margin)


def average(estimates: Sequence[Estimate]) -> Estimate:
    """Each counts equally, and they must come from different games."""
    value = sum(each.value for each in estimates)
    margin = math.hypot(*(each.margin for each in estimates))
    return Estimate(value / len(estimates), margin / len(estimates))


def gain(pairs: Sequence[Pair]) -> Estimate:
    """The stronger player's lead in Elo. One level pair is added, to keep it finite."""
    scores = [(one.first_score + 1 - other.first_score) / 2 for one, other in pairs]
    score = mean([*scores, 0.5])

    odds = score.value / (1 - score.value)
    slope = ELO_PER_LOGIT / (score.value * (1 - score.value))
    return Estimate(ELO_PER_LOGIT * math.log(odds), slope * score.margin)


def fit(leads: NDArray[np.int64], scores: NDArray[np.float64]) -> NDArray[np.float64]:
    """What each kind of lead adds to the log-odds of White's score."""
    weights = np.zeros(leads.shape[1])
    for _ in range(NEWTON_STEPS):
        expected = 1 / (1 + np.exp(-leads @ weights))
        slope = leads.T @ (scores - expected) - RIDGE * weights
        curvature = leads.T * (expected * (1 - expected)) @ leads
        weights += np.linalg.solve(curvature + RIDGE * np.eye(len(weights)), slope)
    return weights


def piece_values(
    games: Sequence[tuple[str, float]], letters: str
) -> dict[str, Estimate]:
    """The Elo that one more of each piece is worth, from games' pieces and scores."""

    def leads_in(pieces: str) -> list[int]:
        leads = [pieces.count(own) - pieces.count(own.lower()) for own in letters]
        # The last is for having the first move.
        return [*leads, 1]

    leads = np.array([leads_in(pieces) for pieces, _ in games])
    scores = np.array([score for _, score in games])
    values = ELO_PER_LOGIT * fit(leads, scores)

    rng = np.random.default_rng(1)
    samples = rng.integers(len(games), size=(BOOTSTRAP_SAMPLES, len(games)))
    refits = [fit(leads[sample], scores[sample]) for sample in samples]
    margins = Z_95 * ELO_PER_LOGIT * np.std(refits, axis=0)

    return dict(zip(letters, map(Estimate, values, margins), strict=False))
