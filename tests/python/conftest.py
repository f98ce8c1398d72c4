import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture(scope="session", autouse=True)
def ctrl_c():
    """A shell's background job ignores Ctrl-C, and so would all that it starts."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def club():
    return Path(__file__).parents[2] / "crates/records/tests/data/club.mat"


@pytest.fixture
def command():
    return [sys.executable, "-m", "oihan"]


@pytest.fixture
def oihan(command, tmp_path):
    def run(*arguments, stdin="", status=0):
        done = subprocess.run(
            [*command, *map(str, arguments)],
            input=stdin,
            capture_output=True,
            text=True,
            cwd=tmp_path,
            timeout=120,
        )
        assert done.returncode == status, done.stderr
        return done.stdout if status == 0 else done.stdout + done.stderr

    return run


@pytest.fixture
def gnubg(tmp_path):
    program = shutil.which("gnubg", path=os.environ["PATH"] + os.pathsep + "/usr/games")
    if program is None:
        pytest.skip("GNU Backgammon (gnubg) is not installed")

    def run(*lines):
        done = subprocess.run(
            [program, "-t", "-q", "-r"],
            input="\n".join(lines) + "\n",
            capture_output=True,
            text=True,
            cwd=tmp_path,
            timeout=240,
        )
        return done.stdout + done.stderr

    return run
