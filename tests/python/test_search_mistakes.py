"""A mistake in a Python game comes out as an exception that says where it is."""

import math
import traceback

import pytest
from oihan import Stop, errors, search
from small_games import DiceNim, Endless, Nim, altered

DRIVERS = [
    search.alphabeta,
    search.solve,
    search.mcts,
    search.expectiminimax,
    search.retrograde,
    search.check,
]


class Mistake(Exception):
    pass


def goes_wrong(*arguments):
    raise Mistake


def goes_wrong_later(stones):
    yield 1
    goes_wrong()


def assert_raised_in_the_game(call):
    with pytest.raises(Mistake) as raised:
        call()
    assert traceback.extract_tb(raised.tb)[-1].name == "goes_wrong"


@pytest.mark.parametrize("driver", DRIVERS)
@pytest.mark.parametrize("method", ["moves", "play", "outcome", "player", "key"])
def test_an_exception_keeps_its_traceback(driver, method, capfd):
    assert_raised_in_the_game(lambda: driver(altered(Nim(), **{method: goes_wrong}), 9))
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(
    "call",
    [
        lambda: search.solve(altered(Nim(), moves=goes_wrong_later), 9),
        lambda: search.alphabeta(altered(Nim(), evaluate=goes_wrong), 9),
        lambda: search.alphabeta(Nim(), 9, progress=goes_wrong),
        lambda: search.mcts(Nim(), 9, evaluator=goes_wrong),
        lambda: search.expectiminimax(altered(DiceNim(), rolls=goes_wrong), 9),
    ],
)
def test_so_does_one_from_any_other_code_of_the_users(call):
    assert_raised_in_the_game(call)


def test_a_memory_is_sound_after_an_exception():
    game = Nim()
    memory = search.Memory()
    with pytest.raises(Mistake):
        search.alphabeta(game, 21, memory=memory, progress=goes_wrong)
    assert search.alphabeta(game, 21, memory=memory).move == 1


@pytest.mark.parametrize(
    ("method", "answer", "error"),
    [
        ("moves", None, TypeError),
        ("moves", 3, TypeError),
        ("play", None, TypeError),
        ("play", [], TypeError),
        ("outcome", "win", TypeError),
        ("outcome", False, TypeError),
        ("outcome", math.nan, errors.InvalidGameError),
        ("outcome", math.inf, errors.InvalidGameError),
        ("player", "X", TypeError),
        ("player", -1, errors.InvalidGameError),
        ("evaluate", None, TypeError),
        ("evaluate", math.nan, errors.InvalidGameError),
        ("key", [], TypeError),
        ("key", None, TypeError),
        ("bounds", 1, TypeError),
        ("bounds", (1, -1), errors.InvalidGameError),
        ("exact", "draw", TypeError),
        ("promise", None, TypeError),
        ("max_score", "big", TypeError),
        ("max_score", 0, errors.InvalidGameError),
        ("max_states", -1, errors.InvalidGameError),
        ("repetitions_to_draw", 2.5, TypeError),
    ],
)
def test_a_wrong_answer_names_its_method(method, answer, error):
    game = altered(Nim(), **{method: lambda *arguments: answer})
    with pytest.raises(error, match=method):
        search.alphabeta(game, 9, depth=3)


@pytest.mark.parametrize(
    ("attributes", "error", "named"),
    [
        ({"rolls": lambda _: 6}, TypeError, "rolls"),
        ({"rolls": lambda _: []}, errors.InvalidGameError, "no roll"),
        ({"rolls": {1: -1}}, errors.InvalidGameError, "weight -1"),
        ({"rolls": [(1, 1), (1, 2), (2, 2)]}, errors.InvalidGameError, "two dice"),
        ({"moves": lambda stones, roll: []}, errors.InvalidGameError, "passes"),
        ({"moves": lambda stones: [1]}, TypeError, r"moves\(state, roll\)"),
        ({"play": lambda a, b, c: a}, TypeError, "which argument"),
    ],
)
def test_wrong_dice_are_explained(attributes, error, named):
    with pytest.raises(error, match=named):
        search.expectiminimax(altered(DiceNim(), **attributes), 9)


@pytest.mark.parametrize(
    ("answer", "error"),
    [
        (None, TypeError),
        (["good"], TypeError),
        ([], errors.InvalidGameError),
        ([math.nan], errors.InvalidGameError),
        ([(0, [1])], errors.InvalidGameError),
        ([(0, [1, -1, 1])], errors.InvalidGameError),
    ],
)
def test_a_wrong_evaluator_is_named(answer, error):
    with pytest.raises(error, match="evaluator"):
        search.mcts(Nim(), 9, evaluator=lambda leaves: answer)


def take_in_place(heap, taken):
    heap[0] -= taken
    return heap


IN_PLACE = altered(
    Endless(), moves=lambda heap: [1], play=take_in_place, key=lambda heap: heap[0]
)


@pytest.mark.parametrize(
    ("call", "error", "named"),
    [
        ("search.solve(Nim, 9)", TypeError, "the class Nim itself"),
        ("search.solve(9, Nim())", TypeError, "method moves"),
        ("search.solve(Nim(), [9])", TypeError, "hashable"),
        ("search.solve(Nim(), 9, memory={})", TypeError, "memory"),
        ("search.solve(IN_PLACE, [9])", errors.InvalidGameError, "play"),
        ("search.solve(DiceNim(), 9)", errors.InvalidGameError, "expectiminimax"),
        ("search.solve(altered(Nim(), max_score=0.5), 9)", ValueError, "max_score"),
        ("search.alphabeta(Nim(), 0)", errors.GameOverError, "over"),
        ("search.alphabeta(Nim(), 9, depth=0)", errors.InvalidOptionError, "depth"),
        ("search.alphabeta(Nim(), 9, time=-1)", errors.InvalidOptionError, "time"),
        ("search.mcts(Nim(), 0)", errors.GameOverError, "over"),
        ("search.mcts(Nim(), 9, -1)", errors.InvalidOptionError, "simulations"),
        ("search.mcts(Nim(), 9, batch=0)", errors.InvalidOptionError, "batch"),
        ("search.mcts(Nim(), 9, objective='fun')", ValueError, "objective"),
        ("search.mcts(Nim(), 9, roll=3)", errors.InvalidDiceError, "no rolls"),
        ("search.mcts(DiceNim(), 9)", errors.InvalidDiceError, "roll="),
        ("search.mcts(DiceNim(), 0, roll=1)", errors.GameOverError, "over"),
        ("search.expectiminimax(DiceNim(), 9, 7)", errors.InvalidDiceError, "7"),
        (
            "search.retrograde(altered(Nim(), max_states=5), 9)",
            ValueError,
            "max_states",
        ),
    ],
)
def test_a_wrong_call_is_refused(call, error, named):
    with pytest.raises(error, match=named):
        eval(call)


class Race:
    """Only the first player may take two stones, so the player is part of the state."""

    def moves(self, state):
        stones, player = state
        return range(1, min(stones, 2 - player) + 1)

    def play(self, state, taken):
        stones, player = state
        return stones - taken, 1 - player

    def outcome(self, state):
        stones, _ = state
        return -1 if stones == 0 else None


def test_check_counts_the_games_of_a_sound_one():
    checked = search.check(Race(), (9, 0), games=20)
    assert checked.wins + checked.losses == 20
    assert search.check(DiceNim(), 4, games=5).states == 5


def test_check_reports_each_game_until_it_is_stopped():
    stop = Stop()

    def stop_at_three(so_far):
        if so_far.wins + so_far.losses == 3:
            stop.stop()

    checked = search.check(Race(), (9, 0), progress=stop_at_three, stop=stop)
    assert checked.wins + checked.losses == 3


@pytest.mark.parametrize(
    ("attributes", "named"),
    [
        (
            {"key": lambda state: state[0]},
            r"player to move\?\), after \[.*and after \[",
        ),
        ({"exact": lambda state: -1}, "exact"),
        ({"key": lambda state: object()}, "second time"),
    ],
)
def test_check_finds_a_flaw_and_the_way_to_it(attributes, named):
    with pytest.raises(errors.InvalidGameError, match=named):
        search.check(altered(Race(), **attributes), (9, 0))
