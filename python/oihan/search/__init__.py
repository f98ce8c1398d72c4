"""Search for any two-player game that is written in Python.

A game is any object with `moves(state)`, `play(state, move)` and `outcome(state)`; see
`Game`. Every search takes the game and a state, and ends at the first limit reached:
`depth` in plies, `nodes`, or `time` in seconds. A ply is one move by one player. Values
belong to the player to move. The games of `oihan.games` can be searched on several
`threads`.

>>> class Nim:
...     def moves(self, stones):
...         return range(1, min(stones, 3) + 1)
...     def play(self, stones, taken):
...         return stones - taken
...     def outcome(self, stones):
...         return -1 if stones == 0 else None
>>> nim = Nim()
>>> report = search.solve(nim, 21)
>>> report.value, report.move
(1, 1)

The examples below use this `nim`, and `dice_nim`, in which a die says how many stones
may be taken.
"""

from oihan._publish import publish
from oihan.search._check import Checked, check
from oihan.search._drivers import alphabeta, expectiminimax, mcts
from oihan.search._evaluator import Leaf
from oihan.search._game import Game
from oihan.search._hints import Pruning
from oihan.search._learning import Learning, learn
from oihan.search._memory import Memory
from oihan.search._model import Checkpoint, Model
from oihan.search._openspiel import OpenSpiel
from oihan.search._play import choose, play
from oihan.search._record import Record
from oihan.search._reports import Choice, Report
from oihan.search._retrograde import Exact, Table, retrograde
from oihan.search._review import Review, review
from oihan.search._self_play import Samples, self_play
from oihan.search._solve import solve
from oihan.search._tree import Node

__all__ = [
    "Checked",
    "Checkpoint",
    "Choice",
    "Exact",
    "Game",
    "Leaf",
    "Learning",
    "Memory",
    "Model",
    "Node",
    "OpenSpiel",
    "Pruning",
    "Record",
    "Report",
    "Review",
    "Samples",
    "Table",
    "alphabeta",
    "check",
    "choose",
    "expectiminimax",
    "learn",
    "mcts",
    "play",
    "retrograde",
    "review",
    "self_play",
    "solve",
]

publish(__name__)
