"""The classics from Python: their rules against OpenSpiel's, and their searches."""

import pickle
import random
import threading
from functools import partial

import oihan
import pytest
from oihan import errors, games, search

WITHOUT_DICE = [
    games.ConnectFour(),
    games.ConnectFour(hints=False, margins=True),
    games.Othello(),
    games.Othello(hints=False),
    games.Breakthrough(),
    games.Kalah(),
]
WITH_DICE = [games.Ur(), games.Ur(pieces=2), games.Pig(goal=30)]
ALL = WITHOUT_DICE + WITH_DICE


def sign(number):
    return (number > 0) - (number < 0)


def random_game(game, seed):
    lots = random.Random(seed)
    states = [game.start]
    while game.outcome(state := states[-1]) is None:
        roll = lots.choice(list(game.rolls(state))) if game in WITH_DICE else None
        states.append(game.play(state, lots.choice(game.moves(state, roll))))
    return states


def in_python(game):
    """The same game, which searches can reach only through its methods."""
    copy = pickle.loads(pickle.dumps(game))
    copy.play = game.play
    return copy


def breakthrough_word(state, action):
    """OpenSpiel's first player starts from the top."""
    text = state.action_to_string(action)
    return f"{text[0]}{9 - int(text[1])}{text[2]}{9 - int(text[3])}"


@pytest.mark.parametrize(
    ("game", "name", "word"),
    [
        (games.ConnectFour(), "connect_four", lambda state, action: str(action + 1)),
        (
            games.Othello(),
            "othello",
            lambda state, action: state.action_to_string(action),
        ),
        (games.Breakthrough(), "breakthrough", breakthrough_word),
        (games.Kalah(), "mancala", lambda state, action: str(action % 7)),
    ],
)
def test_the_rules_are_openspiels(game, name, word):
    pyspiel = pytest.importorskip("pyspiel")
    lots = random.Random(1)
    for _ in range(150):
        theirs = pyspiel.load_game(name).new_initial_state()
        ours = game.start
        while not theirs.is_terminal():
            actions = {word(theirs, each): each for each in theirs.legal_actions()}
            assert sorted(game.moves(ours)) == sorted(actions)
            assert game.player(ours) == theirs.current_player()

            move = lots.choice(list(actions))
            theirs.apply_action(actions[move])
            ours = game.play(ours, move)
        assert sign(game.outcome(ours)) == theirs.returns()[game.player(ours)]


def test_pig_is_openspiels():
    pyspiel = pytest.importorskip("pyspiel")
    roll, hold = 0, 1
    game = games.Pig(goal=40)
    lots = random.Random(1)

    for _ in range(100):
        theirs = pyspiel.load_game("pig(winscore=40)").new_initial_state()
        ours = game.start
        while not theirs.is_terminal():
            assert game.player(ours) == theirs.current_player()
            die = lots.randint(1, 6)
            theirs = theirs.child(roll).child(die - 1)

            moves = game.moves(ours, die)
            assert die == 1 or len(moves) == len(theirs.legal_actions())
            move = lots.choice(moves)
            ours = game.play(ours, move)
            if move.startswith("hold"):
                theirs.apply_action(hold)
        assert game.outcome(ours) == theirs.returns()[game.player(ours)]


@pytest.mark.parametrize("game", ALL, ids=repr)
def test_a_classic_is_a_python_game(game):
    assert search.check(game, game.start, games=2).unfinished == 0
    assert eval(repr(game), vars(games)) == game == pickle.loads(pickle.dumps(game))

    for state in random_game(game, seed=1):
        assert game.parse_position(game.write_position(state)) == state
        assert {pickle.loads(pickle.dumps(state)), state} == {state}


@pytest.mark.parametrize("game", WITHOUT_DICE, ids=repr)
@pytest.mark.parametrize("seed", range(3))
def test_native_searches_agree_with_those_through_python(game, seed):
    states = random_game(game, seed)
    slow = in_python(game)

    estimate = partial(search.alphabeta, state=states[2], depth=1)
    if not isinstance(game, games.Breakthrough):
        assert estimate(game).value == estimate(slow).value

    late = states[-2]
    value = search.solve(slow, late, nodes=20_000).value
    if value is not None:
        assert search.solve(game, late, threads=2).value == value
        assert search.alphabeta(game, late).value == value
    assert search.mcts(game, states[2], 300, threads=2).move in game.moves(states[2])


@pytest.mark.parametrize("game", WITH_DICE, ids=repr)
@pytest.mark.parametrize("roll", [None, 2])
def test_native_expectations_agree_with_those_through_python(game, roll):
    state = random_game(game, seed=2)[6]
    fast, slow = (
        search.expectiminimax(each, state, roll, depth=3)
        for each in (game, in_python(game))
    )
    assert (fast.value, fast.depth) == (pytest.approx(slow.value), slow.depth)
    assert len(fast.choices) == len(slow.choices)


def test_a_table_of_a_classic():
    game = games.Kalah(seeds=2)
    state = game.parse_position("1,0,2,0,1,1,7 0,1,1,0,2,0,8 N")
    table = pickle.loads(pickle.dumps(search.retrograde(game, state)))

    slow = search.retrograde(in_python(game), state)
    assert table[state] == slow[state]
    assert table[state].value == search.solve(game, state).value
    assert table.best_move(state) == slow.best_move(state)


def test_a_method_of_your_own_is_used():
    class Misere(games.ConnectFour):
        def outcome(self, state):
            outcome = super().outcome(state)
            return outcome and -outcome

    state = Misere().parse_position("121212")
    assert search.alphabeta(games.ConnectFour(), state, depth=1).move == "1"
    assert search.alphabeta(Misere(), state, depth=1).move != "1"


def test_an_evaluator_sees_a_classics_states():
    game = games.Othello()
    seen = []

    def evaluator(leaves):
        seen.extend(leaves)
        return [0] * len(leaves)

    search.mcts(game, game.start, 5, evaluator=evaluator)
    assert seen[0] == search.Leaf(game.start, game.moves(game.start), None)


@pytest.mark.parametrize("driver", [search.solve, search.alphabeta, search.mcts])
def test_other_threads_run_during_a_search(driver):
    game = games.Othello()
    stop = oihan.Stop()
    threading.Timer(0.02, stop.stop).start()
    assert not driver(game, game.start, stop=stop).proved


def test_a_memory_keeps_a_native_table():
    game = games.Kalah(seeds=1)
    solve = partial(search.solve, game, game.start, memory=search.Memory())
    assert solve().nodes > solve().nodes


def test_progress_can_raise():
    game = games.Othello()
    with pytest.raises(ZeroDivisionError):
        search.alphabeta(game, game.start, progress=lambda report: 1 / 0)


OTHELLO = games.Othello()
UR = games.Ur()


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (partial(OTHELLO.play, OTHELLO.start, "a1"), errors.IllegalMoveError),
        (partial(OTHELLO.play, OTHELLO.start, 19), TypeError),
        (partial(OTHELLO.parse_position, "X" * 64), errors.InvalidPositionError),
        (partial(OTHELLO.moves, UR.start), errors.InvalidPositionError),
        (partial(games.Ur(2).rolls, UR.start), errors.InvalidPositionError),
        (partial(search.solve, OTHELLO, "f5"), TypeError),
        (partial(search.solve, OTHELLO, OTHELLO.start, threads=0), ValueError),
        (partial(search.solve, UR, UR.start), errors.InvalidGameError),
        (partial(search.mcts, UR, UR.start), errors.InvalidDiceError),
        (partial(search.mcts, UR, UR.start, roll=5), errors.InvalidDiceError),
        (partial(UR.moves, UR.start), errors.InvalidDiceError),
        (partial(UR.play, UR.start, "0-9"), errors.IllegalMoveError),
        (partial(games.Ur, 8), errors.InvalidOptionError),
        (partial(games.Pig, -1), errors.InvalidOptionError),
        (partial(games.Pig, "100"), TypeError),
        (partial(games.Othello, hints=None), TypeError),
    ],
)
def test_a_wrong_call_is_refused(call, error):
    with pytest.raises(error):
        call()
