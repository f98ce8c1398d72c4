"""Backgammon's engine and rollouts."""

import numpy as np
import oihan
import pytest
from oihan import backgammon as bg

START = bg.Position()


@pytest.fixture(scope="module")
def engine():
    return bg.Engine(threads=2)


def test_analysis_ranks_every_play(engine):
    ranking = engine.analyse(START, dice=(3, 1), plies=2)

    assert str(ranking[0].play) == "8/5 6/5"
    assert ranking[0].plies == 2
    assert {ranked.play for ranked in ranking} == set(START.legal_plays((3, 1)))


def test_a_play_is_worth_what_the_opponent_loses(engine):
    best = engine.analyse(START, dice=(3, 1), plies=2, cubeful=False)[0]
    after = START.after(best.play)
    rollout = engine.rollout(after, trials=72, truncate=6)

    assert engine.evaluate(after, 2).equity == pytest.approx(-best.equity, abs=1e-5)
    assert rollout.equity == pytest.approx(-best.equity, abs=0.05)


@pytest.mark.parametrize(
    ("method", "arguments"),
    [
        ("evaluate", {}),
        ("cube", {}),
        ("analyse", {"dice": "43"}),
        ("best_play", {"dice": "43"}),
        ("compare", {"dice": "43", "plays": ["24/20 13/10", "13/6"]}),
    ],
)
def test_progress_gets_each_ply_and_changes_no_answer(engine, method, arguments):
    ask = getattr(engine, method)
    reports = []
    answer = ask(START, plies=2, progress=reports.append, **arguments)

    assert len(reports) == 3
    assert reports[-1] == answer
    assert answer == ask(START, plies=2, **arguments)


def test_a_batch_equals_single_calls(engine):
    positions = [START.after(play) for play in START.legal_plays("66")]
    table = engine.evaluate_many(positions, plies=1)

    assert table.shape == (11, 6)
    for row, position in zip(table, positions, strict=True):
        value = engine.evaluate(position, plies=1)
        assert (row[0], row[5]) == (value.win, value.equity)


def test_an_empty_batch_keeps_its_columns(engine):
    assert engine.evaluate_many([]).shape == (0, 6)


def test_numpy_numbers_are_numbers(engine):
    def roll_out(whole):
        dice = [whole(3), whole(1)]
        return engine.rollout_plays(
            START, whole(2), dice=dice, trials=whole(4), truncate=whole(2)
        )

    assert roll_out(np.int64) == roll_out(np.uint8) == roll_out(int)


def test_a_cube_rollout_of_no_trials_has_no_verdict(engine):
    stop = oihan.Stop()
    stop.stop()
    rollout = engine.rollout_cube(START, stop=stop)

    assert rollout.trials == 0
    assert rollout.cube is None
