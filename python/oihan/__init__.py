"""Game search with engines for backgammon and Baso Xake.

`oihan.backgammon` and `oihan.baso` have each game's rules, engine, records and review.
`oihan.search` takes any game that is written in Python, and `oihan.games` has six
classics.
`oihan.arena` plays engines against each other, and `oihan.board` opens a board in the
browser.

Every long call releases the GIL, honours Ctrl-C, and takes `progress` and `stop`. Bad
input raises a subclass of `ValueError`, and a wrong type raises `TypeError`.

The examples suppose that these modules are imported, and `oihan.backgammon` as `bg`. In
signatures, `Path` is a file's name, as text or as a `pathlib.Path`. `Dice` is two
numbers, or text such as `"31"`. `Progress` is a function that takes the number done and
the total.
"""

from oihan import arena, backgammon, baso, errors, games, search
from oihan._board import BoardServer, board
from oihan._native import VERSION as __version__
from oihan._native import Stop
from oihan.errors import OihanError

__all__ = [
    "BoardServer",
    "OihanError",
    "Stop",
    "__version__",
    "arena",
    "backgammon",
    "baso",
    "board",
    "errors",
    "games",
    "search",
]
