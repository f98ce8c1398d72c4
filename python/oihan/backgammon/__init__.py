"""Backgammon: positions, the engine, rollouts, match files and review."""

from oihan._native import Play, Position
from oihan._publish import publish
from oihan.backgammon._engine import Engine
from oihan.backgammon._match import Game, Match, Turn, read_match
from oihan.backgammon._review import Performance, Review
from oihan.backgammon._rollout import Estimate, Rollout
from oihan.backgammon._table import MatchEquityTable
from oihan.backgammon._trials import RolloutOptions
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

publish(__name__)
