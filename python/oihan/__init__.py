"""Game search with engines for backgammon and Baso Xake.

`oihan.backgammon` and `oihan.baso` have the rules, engines, records and review, and `oihan.arena` plays engines against
each other. Long calls release the GIL and honour Ctrl-C. Bad input raises a subclass of `ValueError`.
"""

from oihan import arena, backgammon, baso, errors
from oihan._native import VERSION as __version__
from oihan._native import Stop
from oihan.errors import OihanError

__all__ = ["OihanError", "Stop", "__version__", "arena", "backgammon", "baso", "errors"]
