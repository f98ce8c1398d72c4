"""Engine matches: fair pairing, sound statistics, and position suites.

A player is a description, such as `"oihan:depth=6"`, `"ugi:./my-engine"`,
`"uci:fairy-stockfish"`, `"gnubg:plies=2"` or `"random"`, or else any callable; see
`Player`.
"""

from oihan._publish import publish
from oihan.arena._games import Backgammon, BasoXake
from oihan.arena._players import Player
from oihan.arena._referee import Referee, serve_ugi
from oihan.arena._results import GameRecord, Results
from oihan.arena._run import Sprt, run
from oihan.arena._statistics import Interval, Matchup, Rating, SprtState, Standings
from oihan.arena._suite import SuiteScore, score_suite

__all__ = [
    "Backgammon",
    "BasoXake",
    "GameRecord",
    "Interval",
    "Matchup",
    "Player",
    "Rating",
    "Referee",
    "Results",
    "Sprt",
    "SprtState",
    "Standings",
    "SuiteScore",
    "run",
    "score_suite",
    "serve_ugi",
]

publish(__name__)
