"""The games and the estimates by which `oihan study` tells if a variant is any good.

Effort is counted in nodes, so a seed gives the same game on any machine. Every game
starts with four random plies.

>>> from oihan.baso import study
>>> weights = baso.Weights.untrained("wbw2/ppppp/5/PPPPP/2WBW w")
>>> pairs = [study.play_pair(weights, nodes=200, seed=seed) for seed in range(20)]
>>> study.gain(pairs).margin > 0
True
"""

import json
import math
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from itertools import chain
from typing import Any

from oihan import _native
from oihan._arguments import wrong_type
from oihan.baso._weights import Weights

__all__ = [
    "Character",
    "Estimate",
    "Game",
    "gain",
    "piece_values",
    "play_level",
    "play_pair",
    "play_thinned",
]

_LETTERS = "PSRWB"


@dataclass(frozen=True)
class Estimate:
    """A figure with the half-width of its 95% interval. It formats as `49 ± 7`."""

    value: float
    margin: float

    def __sub__(self, other: "Estimate") -> "Estimate":
        """The two must come from different games."""
        return Estimate(self.value - other.value, math.hypot(self.margin, other.margin))

    def __format__(self, style: str) -> str:
        return f"{self.value:{style}} ± {self.margin:{style.lstrip('+')}}"


@dataclass(frozen=True)
class Game:
    """What happened in one game."""

    first_score: float
    """White's score."""
    plies: int
    choices: float
    """The mean number of legal moves."""
    lead_changes: int
    """How often the other side came to expect over 55%."""
    seconds: tuple[float, ...]
    """Each player's median time for a move."""
    surplus: tuple[int, ...] = (0, 0, 0, 0, 0)
    """How many more of each piece White started with, from the pawn to the bear."""


@dataclass(frozen=True)
class Character:
    """What a set of games says of a variant, apart from its depth."""

    first_score: Estimate
    """In percent, as are the draws."""
    draws: Estimate
    plies: Estimate
    choices: Estimate
    lead_changes: Estimate

    @classmethod
    def of(cls, games: Iterable[Game]) -> "Character":
        """The character of two or more games."""
        figures = _figures("character", games)
        return cls(**{name: Estimate(**figure) for name, figure in figures.items()})

    def faults(self, usual: "Character") -> list[str]:
        """Which of `unbalanced`, `drawish` and `long` it is, beside the usual game."""
        return _native.study_faults(json.dumps(asdict(self)), json.dumps(asdict(usual)))


def play_level(weights: Weights, nodes: int, seed: int) -> Game:
    """A game of the weights' variant between equal players."""
    return _play("level", weights, nodes, seed)[0]


def play_pair(weights: Weights, nodes: int, seed: int) -> tuple[Game, Game]:
    """Two games from one opening against half the nodes, first as White."""
    as_white, as_black = _play("pair", weights, nodes, seed)
    return as_white, as_black


def play_thinned(weights: Weights, nodes: int, seed: int) -> Game:
    """A game between equal players, with about a fifth of the pieces missing."""
    return _play("thinned", weights, nodes, seed)[0]


def gain(pairs: Iterable[tuple[Game, Game]]) -> Estimate:
    """The stronger player's lead in Elo."""
    return Estimate(**_figures("gain", chain(*pairs)))


def piece_values(thinned_games: Iterable[Game]) -> dict[str, Estimate]:
    """The Elo that one more of each piece is worth, by its letter."""
    values = (Estimate(**figure) for figure in _figures("values", thinned_games))
    return dict(zip(_LETTERS, values, strict=True))


def _play(kind: str, weights: Weights, nodes: int, seed: int) -> list[Game]:
    if not isinstance(weights, Weights):
        raise wrong_type("weights", "Weights", weights)

    games = json.loads(_native.study_games(kind, weights._weights, nodes, seed))
    return [
        Game(**game | {name: tuple(game[name]) for name in ("seconds", "surplus")})
        for game in games
    ]


def _figures(kind: str, games: Iterable[Game]) -> Any:
    rows = json.dumps([asdict(game) for game in games])
    return json.loads(_native.study_figures(kind, rows))
