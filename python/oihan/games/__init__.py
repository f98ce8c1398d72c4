"""Six classic games, written in Rust.

They have the methods of any game in Python, but `oihan.search` and `oihan.arena` run
them at native speed, on as many `threads` as you ask for and without the GIL. A move is
its word in the game's notation.

>>> game = games.ConnectFour()
>>> state = game.parse_position("4455")
>>> search.solve(game, state).value
1
>>> print(game.play(state, "3"))
. . . . . . .
. . . . . . .
. . . . . . .
. . . . . . .
. . . O O . .
. . X X X . .
1 2 3 4 5 6 7
"""

from oihan._native import State
from oihan._publish import publish
from oihan.games._classics import Breakthrough, ConnectFour, Kalah, Othello, Pig, Ur

__all__ = ["Breakthrough", "ConnectFour", "Kalah", "Othello", "Pig", "State", "Ur"]

publish(__name__)
