"""Evaluators written in Python, and positions as arrays."""

import gc
import pickle
import weakref

import numpy as np
import pytest
from oihan import baso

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


@pytest.mark.parametrize("game", [baso])
def test_a_model_that_holds_its_engine_is_freed(game):
    class Model:
        def __init__(self):
            self.engine = game.Engine(evaluator=self.evaluate)

        def evaluate(self, _): ...

    model = weakref.ref(Model())
    gc.collect()
    assert model() is None
