"""Backgammon: positions, the engine, rollouts, match files and review."""

from oihan._native import Play, Position
from oihan._publish import publish
from oihan.backgammon._batch_results import CubeDecisions, Rankings
from oihan.backgammon._engine import Engine
from oihan.backgammon._learning import checker_counts
from oihan.backgammon._match import Game, Match, Turn, XgCube, XgPlay, read_match
from oihan.backgammon._match_equity import MatchEquityTable
from oihan.backgammon._positions import read_positions
from oihan.backgammon._review import Performance, Review
from oihan.backgammon._rollout import Estimate, Rollout
from oihan.backgammon._season import PlayerSeason, Season, Tally
from oihan.backgammon._tools import (
    CubeAtScore,
    CubeByScore,
    CubeLevel,
    EffectivePips,
    MarketLoser,
    MarketLosers,
    PipCount,
    PlayedRoll,
    RollMap,
    TakePoint,
    TakePoints,
    effective_pips,
)
from oihan.backgammon._trials import RolloutOptions
from oihan.backgammon._values import (
    CubeDecision,
    Evaluation,
    Probabilities,
    RankedPlay,
    Ranking,
)

__all__ = [
    "CubeAtScore",
    "CubeByScore",
    "CubeDecision",
    "CubeDecisions",
    "CubeLevel",
    "EffectivePips",
    "Engine",
    "Estimate",
    "Evaluation",
    "Game",
    "MarketLoser",
    "MarketLosers",
    "Match",
    "MatchEquityTable",
    "Performance",
    "PipCount",
    "Play",
    "PlayedRoll",
    "PlayerSeason",
    "Position",
    "Probabilities",
    "RankedPlay",
    "Ranking",
    "Rankings",
    "Review",
    "RollMap",
    "Rollout",
    "RolloutOptions",
    "Season",
    "TakePoint",
    "TakePoints",
    "Tally",
    "Turn",
    "XgCube",
    "XgPlay",
    "checker_counts",
    "effective_pips",
    "read_match",
    "read_positions",
]

publish(__name__)
