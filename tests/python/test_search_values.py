"""Every search of a Python game agrees with plain minimax."""

import math
import pickle

import pytest
from oihan import search
from small_games import (
    Endless,
    Nim,
    RandomDiceGame,
    RandomGame,
    altered,
    counted,
    expectiminimax,
    for_mover,
    move_value,
)

START = RandomGame.START
TO_THE_END = RandomGame.LAYERS
SEEDS = range(12)

OUTCOMES = {
    "results": [1, 0, -1],
    "margins": range(-9, 10),
    "rare margins": [1, -1] * 8 + [3],
    "fractions": [1.0, 0.5, 0.3, -1 / 3, -0.75, -1.0],
    "large": [1_000_000, 30_000, -250_000, 0],
}


@pytest.fixture(params=OUTCOMES)
def outcomes(request):
    return OUTCOMES[request.param]


@pytest.fixture(params=["undeclared", "declared", "forgetful", "keyed"])
def games(request, outcomes):
    attributes = {
        "undeclared": {},
        "declared": {"max_score": max(map(abs, outcomes))},
        "forgetful": {"max_states": 15},
        "keyed": {"key": str},
    }[request.param]
    return [altered(RandomGame(seed, outcomes), **attributes) for seed in SEEDS]


def outcome_of_line(game, line):
    state = START
    for move in line:
        assert move in game.moves(state)
        state = game.play(state, move)
    return for_mover(game, START, state, game.outcome(state) or 0)


def test_solve_gives_the_value_and_a_line_that_ends_with_it(games):
    for game in games:
        report = search.solve(game, START)

        assert report.proved
        assert report.value == expectiminimax(game, START, TO_THE_END)
        assert outcome_of_line(game, report.pv) == report.value


def test_a_solve_that_is_cut_short_has_true_bounds(games):
    for game in games:
        report = search.solve(game, START, nodes=3)
        assert report.least <= expectiminimax(game, START, TO_THE_END) <= report.most


@pytest.mark.parametrize("depth", [1, 2, 4, TO_THE_END])
def test_alphabeta_is_minimax_at_its_depth(games, depth):
    for game in games:
        report = search.alphabeta(game, START, depth=depth)
        assert report.value == expectiminimax(game, START, depth)
        assert report.value == move_value(game, START, report.move, depth)

        assert report.proved or depth < TO_THE_END
        if report.proved:
            assert report.value == expectiminimax(game, START, TO_THE_END)


def test_what_mcts_proves_is_true(games):
    reports = [search.mcts(game, START, simulations=3000) for game in games]
    assert any(report.proved for report in reports)

    for game, report in zip(games, reports, strict=True):
        for choice in report.choices:
            if choice.proved:
                assert choice.value == move_value(game, START, choice.move, TO_THE_END)


def test_a_retrograde_table_has_each_value_and_a_best_move(outcomes):
    for seed in SEEDS:
        game = RandomGame(seed, outcomes)
        table = pickle.loads(pickle.dumps(search.retrograde(game, START)))

        value = expectiminimax(game, START, TO_THE_END)
        assert table[START].value == value
        assert move_value(game, START, table.best_move(START), TO_THE_END) == value


@pytest.mark.parametrize("is_declared", [False, True])
@pytest.mark.parametrize("roll", [None, "a"])
@pytest.mark.parametrize("depth", [1, 3, TO_THE_END])
def test_expectiminimax_is_exact_at_its_depth(outcomes, is_declared, roll, depth):
    for seed in range(4):
        game = RandomDiceGame(seed, outcomes)
        game.max_score = max(map(abs, outcomes)) if is_declared else None
        report = search.expectiminimax(game, START, roll, depth=depth)

        assert report.value == pytest.approx(expectiminimax(game, START, depth, roll))
        assert report.proved or depth < TO_THE_END
        assert (report.move is None) == (roll is None)


def test_expectiminimax_without_dice_is_minimax():
    for seed in SEEDS:
        game = RandomGame(seed, OUTCOMES["fractions"])
        report = search.expectiminimax(game, START, depth=4)
        assert report.value == expectiminimax(game, START, 4)


def test_mcts_with_dice_nears_the_expected_outcome():
    game = RandomDiceGame(1, OUTCOMES["fractions"])
    report = search.mcts(game, START, roll="a", simulations=20_000)

    best = expectiminimax(game, START, TO_THE_END, "a")
    assert move_value(game, START, report.move, TO_THE_END) > best - 0.05


class Greed:
    """The first player may win by 1 at once, or by 5 at the end of a long corridor."""

    def moves(self, step):
        return ["now", "later"] if step == 0 else ["later"]

    def play(self, step, move):
        return -1 if move == "now" else step + 1

    def outcome(self, step):
        return {-1: -1, 400: 5}.get(step)


def test_a_quick_win_does_not_hide_a_larger_one():
    assert search.solve(Greed(), 0).value == 5
    assert not search.alphabeta(Greed(), 0, depth=3).proved
    assert not search.mcts(Greed(), 0, simulations=20).proved


@pytest.mark.parametrize("driver", [search.alphabeta, search.solve, search.mcts])
def test_a_quick_win_in_a_large_game_is_proved(driver):
    game = altered(Endless(), outcome={3: -1}.get, max_score=1)
    report = driver(game, 0)
    assert (report.move, report.value, report.proved) == (2, 1, True)


def test_states_with_equal_hashes_are_told_apart():
    game = altered(
        Endless(),
        moves=lambda state: [-1, -2] if state == 0 else [-3],
        play=lambda state, move: move if state == 0 else 10 * state,
        outcome={-10: -1, -20: 1}.get,
    )
    assert hash(-1) == hash(-2)
    assert search.solve(game, 0).move == search.alphabeta(game, 0).move == -2


class TwoHeaps:
    """Unhashable states and moves, with a key that treats mirror images as one."""

    def key(self, heaps):
        return tuple(sorted(heaps))

    def moves(self, heaps):
        for heap, stones in enumerate(heaps):
            yield from ({heap: taken} for taken in range(1, stones + 1))

    def play(self, heaps, move):
        return [stones - move.get(heap, 0) for heap, stones in enumerate(heaps)]

    def outcome(self, heaps):
        return None if any(heaps) else -1


@pytest.mark.parametrize("driver", [search.alphabeta, search.solve, search.mcts])
def test_a_line_is_legal_when_a_key_joins_mirror_images(driver):
    game = TwoHeaps()
    heaps = [3, 4]
    report = driver(game, heaps)
    assert report.move == {1: 1}

    for move in report.pv:
        assert move in game.moves(heaps)
        heaps = game.play(heaps, move)


def test_endless_play_is_a_draw():
    circle = altered(Endless(), play=lambda state, move: (state + move) % 7)
    assert search.solve(circle, 0).value == 0
    assert search.retrograde(circle, 0)[0] == (0, None)


def test_earlier_states_count_towards_a_draw_by_repetition():
    game = altered(Nim(), repetitions_to_draw=2)
    assert search.solve(game, 4).value == -1

    report = search.alphabeta(game, 4, earlier=[2])
    assert (report.move, report.value) == (2, 0)


@pytest.mark.parametrize("size", [1e-9, 1, 123_456, 1e12, math.inf])
def test_an_evaluation_may_have_any_size(size):
    game = altered(Endless(), evaluate=lambda state: size / state)
    report = search.alphabeta(game, 0, depth=1)
    assert report.value == -size / 5


def test_the_game_is_asked_nothing_twice():
    game = altered(Nim(), evaluate=lambda stones: stones % 3)
    calls = counted(game, "moves", "play", "outcome", "evaluate")
    search.alphabeta(game, 30, depth=20)
    assert set(calls.values()) == {1}


@pytest.mark.parametrize(
    "knowledge",
    [
        {"exact": search.retrograde(Nim(), 90).get},
        {"exact": lambda stones: -1 if stones % 4 == 0 else None},
        {"bounds": lambda stones: (-math.inf, -1) if stones % 4 == 0 else None},
        {"promise": lambda stones, taken: (stones - taken) % 4 == 0},
    ],
)
def test_knowledge_saves_nodes(knowledge):
    plain = search.alphabeta(Nim(), 99)
    informed = search.alphabeta(altered(Nim(), **knowledge), 99)

    assert (informed.move, informed.value, informed.proved) == (3, 1, True)
    assert informed.nodes < plain.nodes


def test_several_lines_each_have_their_value():
    report = search.alphabeta(Nim(), 6, multipv=3)
    assert {choice.move: choice.value for choice in report.choices} == {
        1: -1,
        2: 1,
        3: -1,
    }


@pytest.mark.parametrize("max_score", [None, 2])
@pytest.mark.parametrize("driver", [search.solve, search.alphabeta])
def test_outcomes_are_told_apart_however_close(driver, max_score):
    close = [sign * (1 + step * 1e-9) for sign in (1, -1) for step in range(9)]
    for seed in SEEDS:
        game = RandomGame(seed, [*close, 1e-15, -2e-15])
        report = driver(altered(game, max_score=max_score), START)

        assert report.proved
        assert report.value == expectiminimax(game, START, TO_THE_END)


@pytest.mark.parametrize("size", [1e-9, 0.3, 50_000, 1e12])
def test_an_expectation_may_have_any_size(size):
    game = altered(Endless(), rolls=[1], evaluate=lambda state: size * state)
    game.moves = lambda state, roll: range(5)
    report = search.expectiminimax(game, 0, depth=1)
    assert report.value == pytest.approx(-size, rel=1e-12)


@pytest.mark.parametrize("most", [0.3, 1 / 3, 1e-7, 12345.6, 1_000_001])
@pytest.mark.parametrize(
    "driver", [search.expectiminimax, search.solve, search.alphabeta, search.mcts]
)
def test_the_greatest_score_is_not_rounded(driver, most):
    report = driver(altered(Nim(), outcome={0: -most}.get, max_score=most), 3)
    assert (report.move, report.value) == (3, most)


class SpareTurns:
    """Taking two stones earns another turn. Both players have the same moves."""

    def moves(self, state):
        return range(1, min(state[0], 3) + 1)

    def play(self, state, taken):
        stones, player = state
        return stones - taken, player if taken == 2 else 1 - player

    def outcome(self, state):
        return -1 if state[0] == 0 else None

    def player(self, state):
        return state[1]


@pytest.mark.parametrize("driver", [search.solve, search.alphabeta, search.mcts])
def test_a_key_may_leave_out_the_player(driver):
    keyed = altered(SpareTurns(), key=lambda state: state[0])
    for stones in range(1, 9):
        expected = search.solve(SpareTurns(), (stones, 0))
        found = driver(keyed, (stones, 0))
        assert (found.value, found.proved) == (expected.value, True)
