"""Games for the tests of `oihan.search`, and plain searches to judge it by."""

import random
from collections import Counter
from functools import cache


class Nim:
    def moves(self, stones):
        return range(1, min(stones, 3) + 1)

    def play(self, stones, taken):
        return stones - taken

    def outcome(self, stones):
        return -1 if stones == 0 else None


class DiceNim(Nim):
    def rolls(self, stones):
        return [(die, 1 / 6) for die in range(1, 7)]

    def moves(self, stones, roll):
        return range(1, min(stones, roll) + 1)


class Endless:
    """Its states never repeat, and nobody wins."""

    def moves(self, state):
        return range(5)

    def play(self, state, move):
        return 5 * state + move + 1

    def outcome(self, state):
        return None


class Graph:
    """A move is the state that it leads to."""

    def __init__(self, successors, outcomes, **attributes):
        self.successors = successors
        self.outcomes = outcomes
        vars(self).update(attributes)

    def moves(self, state):
        return self.successors[state]

    def play(self, state, move):
        return move

    def outcome(self, state):
        return self.outcomes.get(state)


def altered(game, **attributes):
    """The game, with these methods or settings in place of its own."""
    vars(game).update(attributes)
    return game


def counted(game, *names):
    """Counts the calls of these methods, by their arguments."""
    calls = Counter()

    def counting(name, method):
        def count(*arguments):
            calls[(name, *arguments)] += 1
            return method(*arguments)

        return count

    altered(game, **{name: counting(name, getattr(game, name)) for name in names})
    return calls


class RandomGame:
    """Layers of states with transpositions, extra turns, early ends and dead ends."""

    LAYERS = 7
    WIDTH = 12
    START = (0, 0)

    def __init__(self, seed, outcomes):
        self.seed = seed
        self.outcomes = outcomes

    def lots(self, *purpose):
        return random.Random(repr((self.seed, purpose)))

    def moves(self, state, roll=None):
        lots = self.lots("moves", state, roll)
        may_be_stuck = roll is None and state != self.START
        count = 0 if may_be_stuck and lots.random() < 0.05 else lots.randint(1, 4)
        yield from lots.sample(range(self.WIDTH), count)

    def play(self, state, move):
        layer, _ = state
        return layer + 1, move

    def player(self, state):
        return self.lots("player", state).randrange(2)

    def outcome(self, state):
        layer, _ = state
        lots = self.lots("outcome", state)
        is_over = layer == self.LAYERS or (layer > 0 and lots.random() < 0.1)
        return lots.choice(self.outcomes) if is_over else None

    def evaluate(self, state):
        return self.lots("evaluate", state).uniform(-0.2, 0.2)


class RandomDiceGame(RandomGame):
    def rolls(self, state):
        lots = self.lots("rolls", state)
        return {roll: lots.randint(1, 5) for roll in "abc"[: lots.randint(2, 3)]}


def for_mover(game, state, child, value):
    return value if game.player(state) == game.player(child) else -value


@cache
def expectiminimax(game, state, depth, roll=None):
    """Plain minimax if the game has no rolls."""
    if game.outcome(state) is not None:
        return game.outcome(state)

    has_dice = hasattr(game, "rolls")
    if not has_dice and not list(game.moves(state)):
        return 0
    if depth == 0:
        return game.evaluate(state)

    if has_dice and roll is None:
        weights = game.rolls(state)
        total = sum(
            weight * expectiminimax(game, state, depth, roll)
            for roll, weight in weights.items()
        )
        return total / sum(weights.values())

    moves = game.moves(state, roll)
    return max(move_value(game, state, move, depth) for move in moves)


def move_value(game, state, move, depth):
    child = game.play(state, move)
    return for_mover(game, state, child, expectiminimax(game, child, depth - 1))
