"""Connect Four, played in the same way as a yardstick. It is known to be solvable."""

import random

from oihan import search

from study.games import RANDOM_PLIES, Game, Pair, median_seconds

WIDTH = 7
HEIGHT = 6
# Each column has a spare bit on top, so that no line runs on into the next.
STRIDE = HEIGHT + 1
DIRECTIONS = (1, STRIDE - 1, STRIDE, STRIDE + 1)

BOTTOM = sum(1 << STRIDE * column for column in range(WIDTH))
BOARD = BOTTOM * ((1 << HEIGHT) - 1)
CENTRE_FIRST = (3, 2, 4, 1, 5, 0, 6)
COLUMNS = [((1 << HEIGHT) - 1) << STRIDE * column for column in CENTRE_FIRST]
CENTRE = COLUMNS[0]

# In the evaluation, an empty cell that would complete four is worth this many stones in
# the centre column.
THREAT = 3

State = tuple[int, int]
"""The stones of the player to move, and the other's."""


def completions(stones: int) -> int:
    """The cells where one more stone would make four."""
    cells = 0
    for step in DIRECTIONS:
        behind = (stones << step) & (stones << 2 * step)
        ahead = (stones >> step) & (stones >> 2 * step)
        cells |= behind & ((stones << 3 * step) | (stones >> step))
        cells |= ahead & ((stones >> 3 * step) | (stones << step))
    return cells


class ConnectFour:
    max_score = 1
    may_be_stuck = False

    def moves(self, state: State) -> list[int]:
        """Each is the bit of the cell that is filled."""
        own, other = state
        lowest_free = (own | other) + BOTTOM
        return [cell for column in COLUMNS if (cell := lowest_free & column)]

    def play(self, state: State, cell: int) -> State:
        own, other = state
        return other, own | cell

    def outcome(self, state: State) -> int | None:
        own, other = state
        for step in DIRECTIONS:
            twos = other & (other >> step)
            if twos & (twos >> 2 * step):
                return -1
        return 0 if own | other == BOARD else None

    def evaluate(self, state: State) -> int:
        own, other = state
        empty = BOARD & ~(own | other)
        return self._worth(own, empty) - self._worth(other, empty)

    def _worth(self, stones: int, empty: int) -> int:
        threats = (completions(stones) & empty).bit_count()
        return THREAT * threats + (stones & CENTRE).bit_count()


def play(seed: str, nodes: tuple[int, int]) -> Game:
    game = ConnectFour()
    rng = random.Random(seed)
    state = (0, 0)

    choices: list[int] = []
    seconds: tuple[list[float], list[float]] = ([], [])
    while (outcome := game.outcome(state)) is None:
        moves = game.moves(state)
        seat = len(choices) % 2
        if len(choices) < RANDOM_PLIES:
            move = rng.choice(moves)
        else:
            report = search.alphabeta(game, state, nodes=nodes[seat])
            move = report.move
            seconds[seat].append(report.time)
        choices.append(len(moves))
        state = game.play(state, move)

    for_the_first = -outcome if len(choices) % 2 else outcome
    return Game(
        first_score=(1 + for_the_first) / 2,
        plies=len(choices),
        choices=sum(choices) / len(choices),
        # Its scores are not chances, so they do not say who leads.
        lead_changes=0,
        seconds=(median_seconds(seconds[0]), median_seconds(seconds[1])),
    )


def play_pair(nodes: int, seed: str) -> Pair:
    """A player with these nodes against one with half as many."""
    return play(seed, (nodes, nodes // 2)), play(seed, (nodes // 2, nodes))
