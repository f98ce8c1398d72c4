"""Limits, progress, stopping, memory, and the forms that a Python game may take."""

import _thread
import gc
import operator
import pickle
import subprocess
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import oihan
import pytest
from oihan import errors, search
from small_games import DiceNim, Endless, Nim, altered, counted

BRIEF_MCTS = partial(search.mcts, playout_plies=10)
DRIVERS = [search.alphabeta, search.solve, BRIEF_MCTS, search.expectiminimax]
FOR_EVER = 10**15


@pytest.mark.parametrize("driver", DRIVERS)
@pytest.mark.parametrize("limit", [{"nodes": 200}, {"time": 0.02}, {"depth": 2}])
def test_a_limit_ends_the_search(driver, limit):
    report = driver(Endless(), 0, **limit)
    assert not report.proved


@pytest.mark.parametrize(
    "driver", [search.alphabeta, BRIEF_MCTS, search.expectiminimax]
)
def test_progress_can_stop_the_search(driver):
    stop = oihan.Stop()
    reports = []

    def progress(report):
        reports.append(report)
        if len(reports) == 2:
            stop.stop()

    final = driver(Endless(), 0, progress=progress, stop=stop)
    assert reports[0].nodes < reports[1].nodes <= final.nodes
    assert final.move in range(5)


def test_solve_and_retrograde_report_progress():
    reports = []
    search.solve(Nim(), 21, progress=reports.append)
    assert reports[-1].value == 1

    counts = []
    search.retrograde(Nim(), 21, progress=counts.append)
    assert counts == [1]


@pytest.mark.parametrize("driver", [*DRIVERS, search.retrograde])
def test_another_thread_can_stop_the_search(driver):
    stop = oihan.Stop()
    threading.Timer(0.02, stop.stop).start()

    result = driver(Endless(), 0, stop=stop)
    assert result is None or not result.proved


def test_ctrl_c_ends_a_search_even_if_no_python_code_runs():
    written_in_c = SimpleNamespace(moves="{}".format, play=operator.add, outcome={}.get)
    timer = threading.Timer(0.05, _thread.interrupt_main)

    with pytest.raises(KeyboardInterrupt):
        timer.start()
        BRIEF_MCTS(written_in_c, "ab", FOR_EVER)


def test_python_can_exit_during_a_search():
    program = """
import threading, time
from oihan import search
from small_games import Endless
threading.Thread(target=search.alphabeta, args=(Endless(), 0), daemon=True).start()
time.sleep(0.2)
"""
    here = Path(__file__).parent
    ended = subprocess.run([sys.executable, "-c", program], cwd=here, timeout=60)
    assert ended.returncode == 0


def test_a_game_may_search_inside_its_own_methods():
    game = altered(Endless(), evaluate=lambda state: search.solve(Nim(), state).value)
    assert search.alphabeta(game, 0, depth=1).move == 3


def test_a_seed_repeats_its_search():
    first, again, other = (search.mcts(Nim(), 60, 300, seed=seed) for seed in (1, 1, 2))
    assert first == again != other
    assert first.nodes == sum(choice.visits for choice in first.choices) == 300


def test_an_evaluator_gets_batches_and_steers_by_its_priors():
    sizes = []

    def evaluator(leaves):
        sizes.append(len(leaves))
        return [(0, [9 if move == 4 else 1 for move in leaf.moves]) for leaf in leaves]

    report = search.mcts(Endless(), 0, 400, evaluator=evaluator, batch=8)
    assert report.move == 4
    assert max(sizes) == 8


def test_an_evaluator_may_give_margins():
    report = search.mcts(Endless(), 0, 5, evaluator=lambda leaves: [7.5] * len(leaves))
    assert report.value == -7.5


def test_an_evaluator_sees_the_roll():
    leaves = []

    def evaluator(batch):
        leaves.extend(batch)
        return [None] * len(batch)

    search.mcts(DiceNim(), 30, 50, roll=2, evaluator=evaluator)
    assert leaves[0] == search.Leaf(30, [1, 2], 2)
    assert search.Leaf(29, [], None) in leaves


def test_mcts_goes_on_with_its_tree():
    game = Nim()
    memory = search.Memory()
    first = search.mcts(game, 60, 2000, memory=memory)

    state = 60 - first.pv[0] - first.pv[1]
    second = search.mcts(game, state, 10, memory=memory)
    assert sum(choice.visits for choice in second.choices) > 100


def test_a_memory_serves_one_game_until_it_is_cleared():
    game = Nim()
    calls = counted(game, "outcome")
    memory = search.Memory()

    search.solve(game, 20, memory=memory)
    search.solve(game, 20, memory=memory)
    assert calls["outcome", 20] == 1

    memory.clear()
    search.solve(game, 20, memory=memory)
    assert calls["outcome", 20] == 2

    misere = altered(Nim(), outcome=lambda stones: 1 if stones == 0 else None)
    assert search.solve(misere, 20, memory=memory).value == 1


def test_a_game_that_holds_its_memory_is_freed():
    game = altered(Nim(), memory=search.Memory())
    search.alphabeta(game, 9, memory=game.memory)

    alive = weakref.ref(game)
    del game
    gc.collect()
    assert alive() is None


class Entangled:
    """Its states, moves and rolls all refer to it."""

    def __init__(self, *, has_dice):
        self.memory = search.Memory()
        if has_dice:
            self.rolls = [(self, 1)]

    def moves(self, state, roll=None):
        return [(self, taken) for taken in Nim().moves(state[1])]

    def play(self, state, move):
        return self, state[1] - move[1]

    def outcome(self, state):
        return Nim().outcome(state[1])


@pytest.mark.parametrize("driver", DRIVERS)
def test_a_game_is_freed_though_its_states_hold_it(driver):
    game = Entangled(has_dice=driver is search.expectiminimax)
    driver(game, (game, 9), memory=game.memory)

    alive = weakref.ref(game)
    del game
    gc.collect()
    assert alive() is None


def test_a_memory_is_pickled_only_while_nothing_would_be_lost():
    memory = pickle.loads(pickle.dumps(search.Memory()))
    search.solve(Nim(), 9, memory=memory)

    with pytest.raises(TypeError, match="would be lost"):
        pickle.dumps(memory)
    memory.clear()
    assert pickle.dumps(memory)


def test_a_memory_that_another_thread_holds_is_refused_and_kept():
    game = Nim()
    calls = counted(game, "outcome")
    memory = search.Memory()
    refusals = []

    def search_elsewhere(report):
        with ThreadPoolExecutor() as pool:
            other = pool.submit(search.solve, game, 5, memory=memory)
            refusals.append(other.exception())

    search.solve(game, 20, memory=memory, progress=search_elsewhere)
    assert isinstance(refusals[0], errors.InvalidOptionError)

    search.solve(game, 20, memory=memory)
    assert calls["outcome", 20] == 1


@pytest.mark.parametrize("driver", [search.alphabeta, search.mcts])
def test_no_more_than_max_states_are_kept(driver):
    class State:
        pass

    alive = weakref.WeakSet()
    counts = []

    def play(state, move):
        alive.add(child := State())
        counts.append(len(alive))
        return child

    game = altered(Endless(), play=play, max_states=100)
    driver(game, State(), nodes=2000 if driver is search.alphabeta else 5)
    assert max(counts) < 200 < len(counts)


def take(stones, taken):
    return stones - taken


@pytest.mark.parametrize(
    "form",
    [
        {"rolls": range(1, 7)},
        {"rolls": lambda: [1, 2, 3, 4, 5, 6]},
        {"rolls": lambda stones: ((die, 1) for die in range(1, 7))},
        {"rolls": lambda stones: dict.fromkeys(range(1, 7), Fraction(1, 6)) | {9: 0}},
        {"play": lambda stones, roll, taken: take(stones, taken)},
        {"play": lambda stones, move, pips: take(stones, move)},
    ],
)
def test_dice_may_be_written_in_several_ways(form):
    expected = search.expectiminimax(DiceNim(), 12).value
    found = search.expectiminimax(altered(DiceNim(), **form), 12).value
    assert found == pytest.approx(expected)


def test_data_with_the_name_of_an_optional_method_is_left_alone():
    game = altered(Nim(), bounds=(7, 6), player="me", evaluate=None)
    assert search.solve(game, 5).move == 1


def test_a_class_with_static_methods_is_a_game():
    class Static:
        moves = staticmethod(Nim().moves)
        play = staticmethod(take)
        outcome = staticmethod(Nim().outcome)

    assert search.solve(Static, 5).move == 1


def test_a_finished_game_has_a_value_and_no_move():
    for driver in (search.solve, search.expectiminimax):
        report = driver(Nim(), 0)
        assert (report.move, report.value, report.proved) == (None, -1, True)
