"""Baso Xake, a forest chess: boards, the engine, records and review."""

from oihan._native import Move
from oihan.baso._board import Board, Colour, Outcome
from oihan.baso._engine import WIN, Engine, Line, Proof, Review
from oihan.baso._record import Record, read_games, write_games

__all__ = [
    "WIN",
    "Board",
    "Colour",
    "Engine",
    "Line",
    "Move",
    "Outcome",
    "Proof",
    "Record",
    "Review",
    "read_games",
    "write_games",
]

# Pickles and reprs name this module, so that the private ones can change.
for _class in (Board, Colour, Engine, Line, Outcome, Proof, Record, Review):
    _class.__module__ = __name__
