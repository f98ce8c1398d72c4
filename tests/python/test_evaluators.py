"""Evaluators written in Python, and positions as arrays."""

import gc
import pickle
import weakref

import numpy as np
import pytest
from oihan import backgammon as bg
from oihan import baso, errors

# A wolf can take a bear, or a pawn.
FORK = baso.Board("7p/8/8/2b1p3/3W4/8/8/P7 w")


def material(board):
    own, other = baso.piece_planes([board]).reshape(2, 5, 64).sum(axis=2)
    return (own - other) @ np.array([100, 200, 200, 300, 400])


def test_the_side_to_move_sees_the_planes():
    [planes] = baso.piece_planes(["7p/8/8/8/8/8/8/PW6 b"])

    assert np.argwhere(planes).tolist() == [[0, 0, 7], [5, 7, 0], [8, 7, 1]]
    assert baso.piece_planes([]).shape == (0, 10, 8, 8)


@pytest.mark.parametrize("threads", [1, 2])
def test_the_search_believes_a_baso_evaluator(threads):
    for move in FORK.legal_moves[:2]:
        wanted = baso.Board(FORK.fen, moves=[move]).pieces

        # It is the opponent who is to move there.
        def evaluator(board, wanted=wanted):
            return -500 if board.pieces == wanted else 0

        engine = baso.Engine(threads, evaluator=evaluator)
        assert engine.analyse(FORK, depth=1)[0].move == move


def test_a_baso_evaluator_survives_a_pickle():
    engine = pickle.loads(pickle.dumps(baso.Engine(evaluator=material)))
    assert engine.evaluate(FORK) == material(FORK) == -200


@pytest.mark.parametrize("threads", [1, 2])
def test_an_exception_in_a_baso_evaluator_ends_the_search(threads):
    broken = True

    def evaluator(board):
        return 1 / 0 if broken else material(board)

    engine = baso.Engine(threads, evaluator=evaluator)
    with pytest.raises(ZeroDivisionError) as raised:
        engine.analyse(baso.Board(), depth=100)
    assert raised.traceback[-1].name == "evaluator"

    broken = False
    assert engine.evaluate(FORK) == material(FORK)


def pip_count(counts):
    pips = counts @ np.arange(26)
    chances = np.zeros((len(counts), 5))
    chances[:, 0] = 1 / (1 + np.exp((pips[:, 0] - pips[:, 1]) / 20))
    return chances


def test_the_counts_are_the_checkers():
    position = bg.Position().after("24/20 13/8")

    assert np.array_equal(bg.checker_counts([position]), [position.checkers])
    assert bg.checker_counts([]).shape == (0, 2, 26)


@pytest.mark.parametrize("threads", [1, 2])
def test_a_backgammon_evaluator_gets_batches(threads):
    sizes = []

    def evaluator(counts):
        sizes.append(len(counts))
        return pip_count(counts)

    # Only a hit changes the pip count by more than the dice do.
    blot = bg.Position.from_checkers({13: 15}, {16: 1, 6: 14})
    engine = bg.Engine(threads, evaluator=evaluator)

    assert "*" in str(engine.best_play(blot, dice=(3, 1), plies=0, cubeful=False))
    assert engine.evaluate(bg.Position()).win == 0.5
    assert engine.evaluate(bg.Position(), plies=1).win > 0.5
    assert max(sizes) > 100


def test_a_backgammon_evaluator_survives_a_pickle():
    engine = pickle.loads(pickle.dumps(bg.Engine(evaluator=pip_count)))
    assert engine.evaluate(bg.Position()).win == 0.5


@pytest.mark.parametrize("threads", [1, 2])
def test_an_exception_in_a_backgammon_evaluator_ends_a_rollout(threads):
    def evaluator(_):
        return 1 / 0

    with pytest.raises(ZeroDivisionError) as raised:
        bg.Engine(threads, evaluator=evaluator).rollout(bg.Position(), trials=10**8)
    assert raised.traceback[-1].name == "evaluator"


@pytest.mark.parametrize(
    ("answer", "error", "named"),
    [
        (None, TypeError, "array of numbers"),
        ([0.5], ValueError, "shape"),
        ([[2, 0, 0, 0, 0]], ValueError, "from 0 to 1"),
        ([[np.nan] * 5], ValueError, "from 0 to 1"),
    ],
)
def test_a_wrong_answer_names_its_fault(answer, error, named):
    with pytest.raises(error, match=named):
        bg.Engine(evaluator=lambda _: answer).evaluate(bg.Position())


def test_rollouts_of_different_evaluators_are_not_mixed():
    begun = bg.Engine(evaluator=pip_count).rollout(bg.Position(), 1, truncate=1)
    other = bg.Engine(evaluator=lambda counts: pip_count(counts) / 2)

    with pytest.raises(errors.InvalidOptionError):
        other.resume_rollout(begun, trials=2)


@pytest.mark.parametrize("game", [baso, bg])
def test_a_model_that_holds_its_engine_is_freed(game):
    class Model:
        def __init__(self):
            self.engine = game.Engine(evaluator=self.evaluate)

        def evaluate(self, _): ...

    model = weakref.ref(Model())
    gc.collect()
    assert model() is None
