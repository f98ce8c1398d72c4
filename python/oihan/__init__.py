"""Game search with engines for backgammon and Baso Xake.

`oihan.backgammon` and `oihan.baso` have each game's rules, engine, records and review.
`oihan.search` takes any game that is written in Python, and `oihan.games` has six
classics.
`oihan.arena` plays engines against each other.

Every long call releases the GIL, honours Ctrl-C, and takes `progress` and `stop`. Bad
input raises a subclass of `ValueError`, and a wrong type raises `TypeError`.
"""

from oihan import arena, backgammon, baso, errors, games, search
from oihan._native import VERSION as __version__
from oihan._native import Stop
from oihan.errors import OihanError

__all__ = [
    "OihanError",
    "Stop",
    "__version__",
    "arena",
    "backgammon",
    "baso",
    "errors",
    "games",
    "search",
]
