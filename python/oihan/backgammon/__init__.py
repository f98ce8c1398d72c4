"""Backgammon: positions, the engine, rollouts, match files and review."""

from oihan._native import Play, Position
from oihan._publish import publish
from oihan.backgammon._engine import Engine
from oihan.backgammon._learning import checker_counts
from oihan.backgammon._match import Game, Match, Turn, read_match
from oihan.backgammon._match_equity import MatchEquityTable
from oihan.backgammon._positions import read_positions
from oihan.backgammon._review import Performance, Review
from oihan.backgammon._rollout import Estimate, Rollout
from oihan.backgammon._season import PlayerSeason, Season, Tally
from oihan.backgammon._trials import RolloutOptions
from oihan.backgammon._values import (
    CubeDecision,
    Evaluation,
    Probabilities,
    RankedPlay,
    Ranking,
)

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
    "PlayerSeason",
    "Position",
    "Probabilities",
    "RankedPlay",
    "Ranking",
    "Review",
    "Rollout",
    "RolloutOptions",
    "Season",
    "Tally",
    "Turn",
    "checker_counts",
    "read_match",
    "read_positions",
]

publish(__name__)
