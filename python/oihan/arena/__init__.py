"""Engine matches: fair pairing, sound statistics, and position suites.

A player is a description such as `"oihan:depth=6"`, `"ugi:./my-engine"`, `"gnubg:plies=2"` or `"random"`, or any
callable; see `Player`.
"""

from oihan.arena._results import (
    GameRecord,
    Interval,
    Matchup,
    Rating,
    Results,
    SprtState,
    Standings,
    SuiteScore,
)
from oihan.arena._run import Backgammon, BasoXake, Player, Sprt, run, score_suite

__all__ = [
    "Backgammon",
    "BasoXake",
    "GameRecord",
    "Interval",
    "Matchup",
    "Player",
    "Rating",
    "Results",
    "Sprt",
    "SprtState",
    "Standings",
    "SuiteScore",
    "run",
    "score_suite",
]

# Pickles and reprs name this module, so that the private ones can change.
for _name in __all__:
    globals()[_name].__module__ = __name__
