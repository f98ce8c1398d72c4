"""Baso Xake, a forest chess: boards, the engine, records and review."""

from oihan._native import Move
from oihan._publish import publish
from oihan.baso._board import Board, Colour, Outcome
from oihan.baso._engine import Engine
from oihan.baso._learning import piece_planes
from oihan.baso._record import Record, read_games, write_games
from oihan.baso._values import WIN, Line, Proof, Review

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
    "piece_planes",
    "read_games",
    "write_games",
]

publish(__name__)
