"""Whole programs that exit, fork or get Ctrl-C while the package is at work."""

import os
import signal
import subprocess
import sys
from textwrap import dedent

import pytest

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals and fork")

PATIENCE_IN_SECONDS = 90

IMPORTS = """
import multiprocessing, os, sys, threading, time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from oihan import arena, baso, backgammon as bg
"""

# A player who never answers. The test acts once it has printed a line.
THINKER = """
def thinker(board):
    print("begun", flush=True)
    while True:
        {step}

# Python takes a while to exit, so the player's thread is sure to meet that.
class Slow:
    def __del__(self, sleep=time.sleep):
        sleep(0.2)
slow = Slow()
"""
STEPS = [
    "pass",
    "time.sleep(0.001)",
    "baso.Engine(table_mb=1).analyse(board, depth=3, progress=lambda _: None)",
]


def run(*parts, ctrl_c=False):
    """Runs a program. Returns its exit status and what it printed."""
    program = "".join(dedent(part) for part in (IMPORTS, *parts))
    with subprocess.Popen(
        [sys.executable, "-c", program],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        # A shell that runs the tests in the background has them ignore Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        start_new_session=True,
    ) as process:
        if ctrl_c:
            assert process.stdout.readline() == "begun\n"
            process.send_signal(signal.SIGINT)

        try:
            output, _ = process.communicate(timeout=PATIENCE_IN_SECONDS)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            raise
        return process.returncode, output


@pytest.mark.parametrize("step", STEPS)
def test_ctrl_c_while_a_callable_thinks(step):
    status, output = run(
        THINKER.format(step=step),
        "arena.run(arena.BasoXake(), [thinker, 'random'])",
        ctrl_c=True,
    )
    assert status == -signal.SIGINT, output
    assert output.endswith("KeyboardInterrupt\n")


@pytest.mark.parametrize("step", STEPS)
def test_exit_after_a_callable_has_run_out_of_time(step):
    status, output = run(
        THINKER.format(step=step),
        """
        players = [arena.Player("slow", thinker, timeout=0.1), "random"]
        results = arena.run(arena.BasoXake(), players, games=2)
        sys.exit(results.matchups[0].forfeits[0])
        """,
    )
    assert status == 2, output


def test_exit_while_a_daemon_thread_searches():
    status, output = run(
        THINKER.format(step="bg.Engine().rollout(bg.Position(), 10**8, progress=repr)"),
        """
        threading.Thread(target=thinker, args=[None], daemon=True).start()
        time.sleep(0.3)
        """,
    )
    assert (status, output) == (0, "begun\n")


def test_engines_work_in_a_forked_child():
    status, output = run(
        """
        engine = bg.Engine(threads=2)
        baso_engine = baso.Engine(threads=2)
        bear_off = "XGID=-BBBBBB------------bbbbbb-:0:0:1:00:0:0:0:0:10"

        def answers(last):
            return (
                engine.analyse(bg.Position(), (4, 3)),
                engine.rollout(bg.Position(), trials=4, truncate=2),
                engine.evaluate(last),
                baso_engine.analyse("7p/8/8/8/8/6S1/8/P7 w", depth=6)[0].win_in,
            )

        answers(bg.Position())
        with multiprocessing.get_context("fork").Pool(1) as pool:
            assert pool.apply(answers, [bear_off]) == answers(bear_off)
        """
    )
    assert status == 0, output


def test_a_forked_child_can_drop_an_engine():
    status, output = run(
        """
        engines = [bg.Engine(threads=2), baso.Engine(threads=2)]
        engines[0].evaluate_many([bg.Position()] * 2)
        if os.fork() == 0:
            engines.clear()
            sys.exit(3)
        sys.exit(os.waitstatus_to_exitcode(os.wait()[1]))
        """
    )
    assert status == 3, output


@pytest.mark.parametrize("pool", ["ThreadPoolExecutor", "ProcessPoolExecutor"])
@pytest.mark.parametrize(
    "call",
    [
        "bg.Engine().rollout(bg.Position(), plies=4, executor=pool)",
        "arena.run(arena.BasoXake(depth=100), ['oihan'] * 2, executor=pool)",
    ],
)
def test_ctrl_c_ends_the_tasks_of_an_executor(pool, call):
    # Leaving the block waits for the running tasks, each of which would take days.
    status, output = run(
        f"""
        with {pool}(2) as pool:
            pool.submit(int).result()
            threading.Timer(0.3, print, ["begun"], dict(flush=True)).start()
            {call}
        """,
        ctrl_c=True,
    )
    assert status == -signal.SIGINT, output
