"""Backgammon rollouts: their options, files and tables."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import oihan
import pytest
from oihan import backgammon as bg
from oihan import errors

START = bg.Position()
ROLLED = START.with_dice((3, 1))
BLOCK = 144


@pytest.fixture(scope="module")
def engine():
    return bg.Engine()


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


@pytest.mark.parametrize("method", ["rollout", "rollout_plays", "rollout_cube"])
def test_an_extended_rollout_equals_an_unbroken_one(engine, method, tmp_path):
    roll_out = partial(getattr(engine, method), ROLLED, seed=5, truncate=2)
    roll_out(trials=5).save(tmp_path / "short")
    short = bg.Rollout.load(tmp_path / "short")

    assert short.trials == 5
    assert engine.resume_rollout(short, trials=12) == roll_out(trials=12)


def test_a_file_keeps_the_trials_of_an_interrupted_call(engine, tmp_path):
    roll_out = partial(engine.rollout, START, trials=2 * BLOCK, truncate=2)
    path = tmp_path / "rollout"
    with pytest.raises(ZeroDivisionError):
        roll_out(file=path, progress=lambda _: 1 / 0)
    assert bg.Rollout.load(path).trials == BLOCK

    reports = []
    assert roll_out(file=path, progress=reports.append) == roll_out()
    assert [report.trials for report in reports] == [2 * BLOCK]


def test_another_rollout_s_file_is_left_alone(engine, tmp_path):
    path = tmp_path / "rollout"
    first = engine.rollout(START, trials=2, truncate=1, file=path)

    with pytest.raises(errors.InvalidOptionError, match="seed"):
        engine.rollout(START, trials=2, truncate=1, seed=2, file=path)
    assert bg.Rollout.load(path) == first


def test_a_hopeless_play_ends_the_rollout(engine):
    rollout = engine.rollout_plays(
        ROLLED, ["8/5 6/5", "6/2"], trials=10**6, truncate=1, drop_hopeless=3
    )
    assert [estimate.trials for estimate in rollout.estimates] == [BLOCK, BLOCK]


def test_the_first_turns_can_be_deeper(engine):
    roll_out = partial(engine.rollout, START, trials=12, truncate=2)
    deeper = roll_out(first_turns=2, first_plies=1)

    assert deeper.equity == roll_out(plies=1).equity
    assert deeper.equity != roll_out().equity


def test_a_rollout_prints_its_plays_with_their_errors(engine):
    rollout = engine.rollout_plays(ROLLED, ["6/2", "8/5 6/5"], trials=9, truncate=2)
    _, first, second = str(rollout).splitlines()

    assert first.startswith("8/5 6/5")
    assert f"{rollout.equity:+.3f}  {rollout.std_error:.3f}" in first
    assert second.startswith("6/2")


@pytest.mark.parametrize("is_shared", [False, True])
def test_a_rollout_keeps_its_file_to_itself(is_shared, tmp_path):
    path = tmp_path / "opening.rollout"
    roll_out = partial(bg.Engine().rollout, bg.Position(), truncate=1, file=path)

    def intrude(so_far):
        with pytest.raises(BlockingIOError):
            roll_out(1)
        with pytest.raises(BlockingIOError):
            so_far.save(path)

    with ThreadPoolExecutor(1) as pool:
        roll_out(150, progress=intrude, executor=pool if is_shared else None)
    assert roll_out(1).trials == 150


def test_the_default_plays_include_the_deep_levels_choice():
    position = "XGID=--aBaBCBB---bBb--c-cc--AA-:0:0:1:52:3:2:0:7:10"
    rollout = bg.Engine().rollout_plays(position, trials=1, truncate=1)

    assert "23/16" in [str(estimate.play) for estimate in rollout.estimates]


def test_none_turns_a_flag_off_and_leaves_a_number_at_its_default(engine):
    def rollout(**options):
        return engine.rollout(bg.Position(), trials=4, truncate=2, **options)

    assert rollout(cubeful=None, first_plies=None, target_error=None) == rollout()
    assert rollout(variance_reduction=None) == rollout(variance_reduction=False)
    with pytest.raises(TypeError, match="first_turns"):
        rollout(first_turns="2")
