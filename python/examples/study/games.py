"""Playing Baso Xake, and noting what happened."""

import random
import re
import statistics
import string
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from oihan import baso

# The engine is deterministic, so these are all that makes games differ.
RANDOM_PLIES = 4

# A side leads once its expected score is this far above a half.
LEAD = 0.05

# The games that value the animals start with pieces missing, but with enough pawns
# for the result to depend on more than them.
MISSING_CHANCE = 1 / 5
LEAST_SHARE_OF_PAWNS = 1 / 2

NODES_PER_TABLE_MB = 20_000

WHITE_SCORES = {baso.Colour.WHITE: 1.0, None: 0.5, baso.Colour.BLACK: 0.0}


@dataclass(frozen=True)
class Game:
    first_score: float
    """The score of the player who moved first."""
    plies: int
    choices: float
    """The mean number of legal moves."""
    lead_changes: int
    seconds: tuple[float, float]
    """Each player's median time for a move."""


Pair = tuple[Game, Game]
"""Two games from one opening. The stronger player moves first in the first of them."""


def lead_changes(first_expects: Sequence[float]) -> int:
    leads = [score > 0.5 for score in first_expects if abs(score - 0.5) > LEAD]
    return sum(one != other for one, other in pairwise(leads))


def median_seconds(seconds: Sequence[float]) -> float:
    return statistics.median_high(seconds) if seconds else 0.0


def play(weights: baso.Weights, board: baso.Board, nodes: tuple[int, int]) -> Game:
    """Plays the game out, with so many nodes a move for White and for Black."""
    table_mb = 1 + max(nodes) // NODES_PER_TABLE_MB
    engine = baso.Engine(weights=weights, table_mb=table_mb)

    choices = []
    white_expects = []
    seconds: tuple[list[float], list[float]] = ([], [])
    while (outcome := board.outcome) is None:
        seat = int(board.turn == baso.Colour.BLACK)
        [line] = engine.analyse(board, nodes=nodes[seat])
        seconds[seat].append(line.time)

        win, draw, loss = line.wdl
        white_expects.append((loss if seat else win) + draw / 2)
        choices.append(len(board.legal_moves))
        board.push(line.move)

    return Game(
        first_score=WHITE_SCORES[outcome.winner],
        plies=len(board.moves),
        choices=sum(choices) / max(len(choices), 1),
        lead_changes=lead_changes(white_expects),
        seconds=(median_seconds(seconds[0]), median_seconds(seconds[1])),
    )


def opened(board: baso.Board, rng: random.Random) -> baso.Board:
    for _ in range(RANDOM_PLIES):
        if moves := sorted(board.legal_moves):
            board.push(rng.choice(moves))
    return board


def play_level(weights: baso.Weights, nodes: int, seed: str) -> Game:
    """A game between equal players."""
    board = opened(baso.Board(variant=weights.variant), random.Random(seed))
    return play(weights, board, (nodes, nodes))


def play_pair(weights: baso.Weights, nodes: int, seed: str) -> Pair:
    """A player with these nodes against one with half as many."""
    board = opened(baso.Board(variant=weights.variant), random.Random(seed))
    as_white = play(weights, board.copy(), (nodes, nodes // 2))
    as_black = play(weights, board, (nodes // 2, nodes))
    return as_white, as_black


def play_thinned(weights: baso.Weights, nodes: int, seed: str) -> tuple[str, float]:
    """The pieces of a set-up with some missing, and White's score from there."""
    rng = random.Random(seed)
    board = thinned(weights.variant, rng)
    pieces = "".join(board.pieces.values())
    return pieces, play(weights, opened(board, rng), (nodes, nodes)).first_score


def thinned(variant: baso.Variant, rng: random.Random) -> baso.Board:
    whole = baso.Board(variant=variant).pieces
    least_pawns = LEAST_SHARE_OF_PAWNS * list(whole.values()).count("P")

    while True:
        kept = {at: whole[at] for at in whole if rng.random() >= MISSING_CHANCE}
        counts = Counter(kept.values())
        if min(counts["P"], counts["p"]) >= least_pawns:
            return baso.Board(f"{placement(kept, variant)} w", variant=variant)


def placement(pieces: dict[str, str], variant: baso.Variant) -> str:
    files = string.ascii_lowercase[: variant.width]
    ranks = range(variant.height, 0, -1)
    rows = ("".join(pieces.get(f"{f}{rank}", ".") for f in files) for rank in ranks)
    return re.sub(r"\.+", lambda empty: str(len(empty[0])), "/".join(rows))
