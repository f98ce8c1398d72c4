"""Baso Xake, a forest chess: boards, variants, the engine, records and review."""

from oihan._native import Move
from oihan._publish import publish
from oihan.baso._board import Board, Colour, Outcome
from oihan.baso._engine import Engine
from oihan.baso._learning import piece_planes
from oihan.baso._record import Record, read_games, write_games
from oihan.baso._values import WIN, Line, Proof, Review
from oihan.baso._variant import Variant
from oihan.baso._weights import Weights, learn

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
    "Variant",
    "Weights",
    "learn",
    "piece_planes",
    "read_games",
    "write_games",
]

publish(__name__)
