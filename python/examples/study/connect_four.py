"""Connect Four, played in the same way as a yardstick. It is known to be solvable."""

import random
import statistics

from oihan import games, search
from oihan.baso.study import Game

# As many as a game of Baso Xake starts with.
RANDOM_PLIES = 4


def play(seed: int, nodes: tuple[int, int]) -> Game:
    game = games.ConnectFour(hints=False)
    rng = random.Random(seed)
    state = game.start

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
        seconds=tuple(statistics.median_high(each or [0.0]) for each in seconds),
    )


def play_pair(nodes: int, seed: int) -> tuple[Game, Game]:
    """A player with these nodes against one with half as many."""
    return play(seed, (nodes, nodes // 2)), play(seed, (nodes // 2, nodes))
