"""Backgammon: positions, the engine, rollouts, match files and review."""

from oihan._native import Play, Position
from oihan.backgammon._engine import Engine, MatchEquityTable
from oihan.backgammon._match import Game, Match, Performance, Review, Turn, read_match
from oihan.backgammon._rollout import Estimate, Rollout, RolloutOptions
from oihan.backgammon._values import CubeDecision, Evaluation, Probabilities, RankedPlay

__all__ = [
    "CubeDecision",
    "Engine",
    "Estimate",
    "Evaluation",
    "Game",
    "Match",
    "MatchEquityTable",
    "Performance",
    "Play",
    "Position",
    "Probabilities",
    "RankedPlay",
    "Review",
    "Rollout",
    "RolloutOptions",
    "Turn",
    "read_match",
]

# Pickles and reprs name this module, so that the private ones can change.
for _name in __all__:
    if globals()[_name].__module__ != __name__:
        globals()[_name].__module__ = __name__
