"""Proofs in Python games with cycles, histories and rare margins, against minimax."""

import random
from functools import partial

import pytest
from oihan import search
from small_games import Graph, altered

DRIVERS = {
    "solve": search.solve,
    "solve, cut short": partial(search.solve, nodes=12),
    "solve to a depth": partial(search.solve, depth=5),
    "alphabeta": search.alphabeta,
    "alphabeta to a depth": partial(search.alphabeta, depth=3),
    "mcts": partial(search.mcts, simulations=300, playout_plies=10),
}
SEEDS = range(60)
SIZE = 14
ENDINGS = 3


@pytest.fixture(params=DRIVERS)
def driver(request):
    return DRIVERS[request.param]


def random_graph(seed):
    """Cycles of every length, and now and then a large margin that nothing declares."""
    lots = random.Random(seed)
    margins = [1, -1, -1, 0] * 3 + [50, -50, -0.25]
    outcomes = {SIZE + index: lots.choice(margins) for index in range(ENDINGS)}
    states = range(SIZE + ENDINGS)
    successors = {
        state: lots.sample(states, lots.randint(1, 3)) for state in range(SIZE)
    }

    game = Graph(successors, outcomes)
    if seed % 2:
        game.max_score = max(1, *map(abs, outcomes.values()))
    if seed % 3 == 0:
        known = {state: value for state, value in minimax(game).items() if state % 5}
        game.exact = known.get
    return game


def minimax(game, plies=2 * SIZE, drawn=()):
    """Each state's value, if play that lasts longer is a draw."""
    values = dict.fromkeys(game.successors, 0) | game.outcomes
    for _ in range(plies):
        values |= {
            state: 0 if state in drawn else max(-values[child] for child in children)
            for state, children in game.successors.items()
        }
    return values


def assert_true(report, values, state):
    if report.proved:
        assert report.value == values[state] == -values[report.move]


def test_claimed_wins_are_true_and_come_to_an_end(driver):
    claims = 0
    for seed in SEEDS:
        game = random_graph(seed)
        values = minimax(game)
        onward = {
            state: game.moves(state) for state in range(SIZE) if values[state] < 0
        }

        for state in range(SIZE):
            report = driver(game, state)
            assert_true(report, values, state)
            for choice in report.choices:
                assert not choice.proved or choice.value == -values[choice.move]
            if report.proved and report.value > 0:
                onward[state] = [report.move]
                claims += 1

        endless = set(onward)
        for _ in range(SIZE):
            endless = {state for state in endless if endless & set(onward[state])}
        assert not endless, seed
    assert claims > 100


def test_proofs_allow_for_the_history(driver):
    for seed in SEEDS:
        game = altered(random_graph(seed), repetitions_to_draw=3)
        earlier = random.Random(seed).choices(range(1, SIZE), k=10)
        drawn = [state for state in earlier if earlier.count(state) >= 2]
        assert_true(driver(game, 0, earlier=earlier), minimax(game, drawn=drawn), 0)


@pytest.mark.parametrize("depth", range(1, 7))
def test_a_win_is_proved_just_when_it_is_within_the_depth(depth):
    for seed in SEEDS:
        game = random_graph(seed)
        within = minimax(game, plies=depth)
        for state in range(SIZE):
            report = search.solve(game, state, depth=depth)
            assert max(report.least, 0) == max(within[state], 0)
            assert min(report.most, 0) == min(within[state], 0)


class Timed:
    """A graph that is drawn after some plies, which its key leaves out."""

    def __init__(self, graph):
        self.graph = graph

    def moves(self, state):
        return self.graph.moves(state[0])

    def play(self, state, move):
        return move, state[1] - 1

    def outcome(self, state):
        return self.graph.outcomes.get(state[0], None if state[1] else 0)

    def key(self, state):
        return state[0]

    def plies_to_limit(self, state):
        return state[1]


@pytest.mark.parametrize("plies", [2, 5, 8])
def test_proofs_allow_for_a_limit_on_moves(driver, plies):
    for seed in SEEDS:
        graph = random_graph(seed)
        report = driver(Timed(graph), (0, plies))
        assert not report.proved or report.value == minimax(graph, plies)[0]


def test_a_table_allows_for_a_limit_on_moves():
    for seed in SEEDS:
        graph = random_graph(seed)
        table = search.retrograde(Timed(graph), (0, 6))
        assert table[0, 6].value == minimax(graph, 6)[0]


def test_a_table_looks_past_a_win_without_a_distance():
    game = Graph({0: [1, 2], 1: [0], 2: [3], 3: [4]}, {4: -1})
    game.exact = {0: 1, 1: -1, 2: -1, 3: 1}.get
    table = search.retrograde(game, 0)
    assert (table[0], table.best_move(0)) == ((1, 3), 2)


def test_a_table_has_a_move_where_it_builds_on_another():
    game = Graph({0: [1, 2], 1: [0], 2: [3], 3: [4]}, {4: -1})
    game.exact = search.retrograde(game, 0).get
    assert search.retrograde(game, 0).best_move(0) == 2


@pytest.mark.parametrize("attributes", [{}, {"max_score": 0.3}, {"exact": 0.3}])
@pytest.mark.parametrize("driver", [search.expectiminimax, search.mcts])
def test_with_dice_a_win_is_preferred_to_a_way_round(driver, attributes):
    successors = {0: [1, 2], 1: [0], 2: [3], 3: [4]}
    game = Graph(successors, {4: -0.3}, rolls=[1, 2, 3], **attributes)
    game.moves = lambda state, roll: successors[state]
    if "exact" in attributes:
        game.exact = {0: 0.3, 1: -0.3, 2: -0.3, 3: 0.3}.get

    report = driver(game, 0, roll=1)
    if driver is search.expectiminimax or report.proved:
        assert (report.move, report.value) == (2, pytest.approx(0.3, abs=1e-12))
