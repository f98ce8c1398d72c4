"""A mistake in a Python game comes out as an exception that says where it is."""

import copy
import itertools
import math
import traceback
from functools import partial

import numpy as np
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


@pytest.mark.parametrize("driver", DRIVERS)
@pytest.mark.parametrize("method", ["moves", "play", "outcome"])
@pytest.mark.parametrize("margin", [1, 0.3])
def test_nothing_is_asked_after_an_exception(driver, method, margin):
    """A margin that is not whole makes the search begin again on another scale."""
    game = altered(Nim(), outcome={0: -margin}.get)

    for fatal_call in range(1, 5):
        calls = []

        def mortal(*arguments, calls=calls, fatal_call=fatal_call):
            calls.append(arguments)
            if len(calls) == fatal_call:
                raise KeyboardInterrupt
            return getattr(game, method)(*arguments)

        with pytest.raises(KeyboardInterrupt):
            driver(altered(altered(Nim(), outcome=game.outcome), **{method: mortal}), 9)
        assert len(calls) == fatal_call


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


@pytest.mark.parametrize("number", [int, float, np.int64, np.float32])
def test_two_dice_are_not_taken_for_one_with_weights(number):
    rolls = list(itertools.product(map(number, range(1, 7)), repeat=2))
    with pytest.raises(errors.InvalidGameError, match="two dice"):
        search.expectiminimax(altered(DiceNim(), rolls=rolls), 9)


class Pile:
    def __init__(self):
        self.stones = 10
        self.rows = [[10]]


class SlottedPile:
    __slots__ = ("rows", "stones")
    __init__ = Pile.__init__


def take_from_it(pile, taken):
    pile.stones = pile.rows[0][0] = max(0, pile.stones - taken)
    return pile


def take_and_copy(pile, taken):
    return copy.deepcopy(take_from_it(pile, taken))


def take_from_a_shallow_copy(pile, taken):
    return take_from_it(copy.copy(pile), taken)


def pile_game(play, **attributes):
    return altered(
        Nim(),
        moves=lambda pile: Nim().moves(pile.stones),
        outcome=lambda pile: Nim().outcome(pile.stones),
        play=play,
        **attributes,
    )


@pytest.mark.parametrize("driver", DRIVERS)
@pytest.mark.parametrize("kind", [Pile, SlottedPile])
@pytest.mark.parametrize("key", [None, lambda pile: pile.rows[0][0]])
@pytest.mark.parametrize(
    "play", [take_from_it, take_and_copy, take_from_a_shallow_copy]
)
def test_a_play_that_changes_its_state_is_refused(driver, kind, key, play):
    with pytest.raises(errors.InvalidGameError, match="play .* changed"):
        driver(pile_game(play, key=key), kind())


@pytest.mark.parametrize("driver", DRIVERS)
def test_a_play_that_copies_is_not(driver):
    game = pile_game(
        lambda pile, taken: take_from_it(copy.deepcopy(pile), taken),
        key=lambda pile: pile.stones,
    )
    assert driver(game, Pile())


class Walk:
    """A wide field with a draw after 600 plies. A state is a place and a count."""

    repetitions_to_draw = 3

    def moves(self, state):
        return [1, -1, 1j, -1j]

    def play(self, state, step):
        return state[0] + step, state[1] + 1

    def outcome(self, state):
        return 0 if state[1] == 600 else None

    def key(self, state):
        return state[0], state[1] % 2


@pytest.mark.parametrize("steps", [[1, -1, 1j, -1j], [1, 3, 1001]])
def test_check_finds_a_count_that_the_key_leaves_out(steps):
    game = altered(Walk(), moves=lambda state: steps)
    with pytest.raises(errors.InvalidGameError, match="plies_to_limit"):
        search.check(game, (0, 0), games=3)

    game.plies_to_limit = lambda state: 600 - state[1]
    assert search.check(game, (0, 0), games=3).draws == 3


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("evalute", "evaluate"),
        ("Evaluate", "evaluate"),
        ("evaluation", "evaluate"),
        ("palyer", "player"),
        ("bound", "bounds"),
        ("maxScore", "max_score"),
        ("repetition_to_draw", "repetitions_to_draw"),
    ],
)
def test_check_finds_a_misspelt_name(name, meant):
    game = altered(Nim(), **{name: lambda stones: 0})
    with pytest.raises(errors.InvalidGameError, match=f"has {name} but no {meant}"):
        search.check(game, 9)
    assert search.check(altered(game, **{meant: None}), 9).states == 10


def test_check_leaves_helpers_and_data_alone():
    class Helped(Nim):
        players = 2
        min_score = -1

        def rounds(self, stones):
            return min(stones, 3)

        def moves(self, stones):
            return range(1, self.rounds(stones) + 1)

    assert search.check(Helped(), 9).states == 10


def test_check_sees_the_end_of_a_game_with_dice_and_fractions():
    game = altered(DiceNim(), outcome={0: -0.5}.get)
    assert search.check(game, 9, games=5).unfinished == 0


def endless(*arguments):
    return itertools.count(1)


@pytest.mark.parametrize(
    "call",
    [
        *(partial(each, altered(Nim(), moves=endless), 9) for each in DRIVERS),
        partial(search.expectiminimax, altered(DiceNim(), rolls=endless), 9),
        partial(search.solve, Nim(), 9, earlier=endless()),
        partial(search.mcts, Nim(), 9, evaluator=endless),
    ],
)
def test_an_endless_iterable_is_refused(call):
    with pytest.raises(errors.OihanError, match="at most 1000000"):
        call()
