"""Progress, stopping and Ctrl-C, and engines that are asked two things at once."""

import inspect
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial

import oihan
import pytest
from oihan import arena, baso
from oihan import backgammon as bg

START = bg.Position()
ROLLED = START.with_dice((1, 1))
BOARD = baso.Board()

ENGINE = bg.Engine()
BASO_ENGINE = baso.Engine(threads=2)

# None of these would finish within the patience of a test.
ENDLESS = {
    "baso analyse": partial(BASO_ENGINE.analyse, BOARD, depth=100),
    "baso play": partial(BASO_ENGINE.play, BOARD, depth=100),
    "baso prove": partial(BASO_ENGINE.prove, BOARD, 60),
    "baso review": partial(BASO_ENGINE.review, baso.Board(moves="e2e3"), nodes=10**12),
    "baso perft": partial(BOARD.perft, 12),
    "analyse": partial(ENGINE.analyse, ROLLED, plies=4, candidates=40),
    "deep": partial(ENGINE.cube, START, time=10**6),
    "compare": partial(ENGINE.compare, ROLLED, ROLLED.legal_plays(), plies=4),
    "evaluate_many": partial(
        ENGINE.evaluate_many, [START.after(play) for play in ROLLED.legal_plays()], 4
    ),
    "analyse_many": partial(ENGINE.analyse_many, [ROLLED] * 9, 4, candidates=40),
    "market_losers": partial(ENGINE.market_losers, START, 4),
    "rollout": partial(ENGINE.rollout, START, trials=10**8),
    "arena": partial(arena.run, arena.BasoXake(depth=100), ["oihan", "oihan"]),
}
PATIENCE_IN_SECONDS = 60


@contextmanager
def after(seconds, action):
    """The timer's thread runs only if the call in the block has released the GIL."""
    timer = threading.Timer(seconds, action)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


@pytest.mark.parametrize("name", ENDLESS)
def test_ctrl_c_ends_a_long_call(name):
    out_of_patience = oihan.Stop()
    with (
        after(PATIENCE_IN_SECONDS, out_of_patience.stop),
        after(0.1, lambda: signal.raise_signal(signal.SIGINT)),
        pytest.raises(KeyboardInterrupt),
    ):
        ENDLESS[name](stop=out_of_patience)

    # Neither the timer nor Ctrl-C has set it.
    assert not out_of_patience.is_stopped


@pytest.mark.parametrize("name", ENDLESS)
def test_a_stop_ends_a_long_call(name):
    stop = oihan.Stop()
    with (
        after(PATIENCE_IN_SECONDS, lambda: signal.raise_signal(signal.SIGINT)),
        after(0.1, stop.stop),
    ):
        try:
            ENDLESS[name](stop=stop)
        except KeyboardInterrupt:
            pytest.fail("the call went on after its stop")

    assert stop.is_stopped, "the call ended by itself"


def stopped_at_report(number, call):
    """The result and the reports of a call that its own callback stops."""
    stop = oihan.Stop()
    reports = []

    def progress(so_far):
        reports.append(so_far)
        if len(reports) == number:
            stop.stop()

    return call(progress=progress, stop=stop), reports


def test_a_stopped_search_returns_its_last_report():
    ranking, reports = stopped_at_report(2, ENDLESS["analyse"])

    assert ranking == reports[1]
    assert ranking[0].plies == 1


def test_a_stopped_rollout_equals_a_shorter_one():
    roll_out = partial(ENGINE.rollout, START, truncate=2)
    rollout, reports = stopped_at_report(2, partial(roll_out, trials=10**8))

    assert [report.trials for report in reports] == [144, 288]
    assert rollout == roll_out(trials=288)


def test_a_stopped_batch_keeps_its_finished_rows():
    stop = oihan.Stop()
    reports = []

    def progress(done, total):
        reports.append((done, total))
        stop.stop()

    rows = ENGINE.evaluate_many([START] * 5000, progress=progress, stop=stop)
    assert reports == [(len(rows), 5000)]
    assert 0 < len(rows) < 5000


@pytest.mark.parametrize("name", ["baso analyse", "baso prove", "analyse", "compare"])
def test_an_exception_in_progress_ends_the_call(name):
    with pytest.raises(ZeroDivisionError):
        ENDLESS[name](progress=lambda *_: 1 / 0)


def test_every_long_call_takes_progress_and_stop():
    quick = {baso.Engine.evaluate, baso.Engine.clear, bg.Engine.take_points}
    calls = [baso.Board.perft, arena.run, arena.score_suite]
    for engine in (bg.Engine, baso.Engine):
        methods = inspect.getmembers(engine, inspect.isfunction)
        calls += [method for name, method in methods if not name.startswith("_")]

    for call in set(calls) - quick:
        names = set(inspect.signature(call).parameters)
        if "options" in names:
            names |= bg.RolloutOptions.__optional_keys__
        assert {"progress", "stop"} <= names, call.__qualname__


def test_a_callback_can_use_its_own_engine():
    values = []
    ENGINE.analyse(
        ROLLED, plies=1, progress=lambda _: values.append(ENGINE.evaluate(START))
    )
    assert values == [ENGINE.evaluate(START)] * 2

    scores = []

    def search_again(_):
        BASO_ENGINE.clear()
        scores.append(BASO_ENGINE.analyse(BOARD, depth=1)[0].score)

    BASO_ENGINE.analyse(BOARD, depth=2, progress=search_again)
    assert len(scores) == 2


def test_a_busy_engine_answers_another_thread():
    expected = ENGINE.evaluate(START, plies=1)
    begun = threading.Event()
    stop = oihan.Stop()

    with ThreadPoolExecutor(1) as pool, after(PATIENCE_IN_SECONDS, stop.stop):
        busy = pool.submit(
            ENDLESS["rollout"], truncate=1, progress=lambda _: begun.set(), stop=stop
        )
        begun.wait(PATIENCE_IN_SECONDS)
        answer = ENGINE.evaluate(START, plies=1)
        was_busy = not busy.done()
        stop.stop()

    assert was_busy
    assert answer == expected
