"""A game in another module, which is built from python/examples/clobber."""

import importlib
import json
import os
import pickle
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import oihan
import pytest
from oihan import arena, errors, games, search

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def clobber(tmp_path_factory):
    command = ["cargo", "build", "--message-format=json", "--package", "clobber"]
    output = subprocess.run(
        command,
        cwd=ROOT,
        env=os.environ
        | {"PYO3_PYTHON": sys.executable, "PYO3_BUILD_EXTENSION_MODULE": "1"},
        check=True,
        stdout=subprocess.PIPE,
    ).stdout
    *_, artifact, _ = map(json.loads, output.splitlines())

    folder = tmp_path_factory.mktemp("plugin")
    name = "clobber.pyd" if sys.platform == "win32" else "clobber.so"
    shutil.copy(artifact["filenames"][0], folder / name)
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        yield importlib.import_module("clobber")


class InPython:
    """The same rules, with every search in this module."""

    max_score = 1

    def __init__(self, game):
        self.moves, self.play, self.outcome = game.moves, game.play, game.outcome


def test_its_searches_agree_with_those_of_its_rules(clobber):
    game = clobber.Clobber(files=3, ranks=3)
    table = search.retrograde(game, game.start)
    for move in game.moves(game.start):
        state = game.play(game.start, move)
        expected = search.solve(InPython(game), state).value
        assert search.solve(game, state).value == expected
        assert search.alphabeta(game, state, threads=2).value == expected
        assert search.mcts(game, state, 5000).value == expected
        assert table[state].value == expected


def test_it_learns_and_plays_in_the_arena(clobber, tmp_path):
    game = clobber.Clobber(4, 4)
    shares = []
    file = tmp_path / "clobber.model"
    model = search.learn(
        game, games=1500, file=file, progress=lambda it: shares.append(it.share)
    )
    assert shares[-1] == 1 and model == search.Model.load(file)
    assert -1 <= model.value(game, game.start) <= 1

    referee = arena.Referee(game, depth=2)
    matchup = arena.run(referee, [f"oihan:model={file}", "random"], games=40).matchups[
        0
    ]
    assert matchup.wins > 26 and not any(matchup.forfeits)

    other = clobber.Clobber(4, 3)
    with pytest.raises(errors.InvalidOptionError, match="Clobber 4x4"):
        search.alphabeta(other, other.start, 2, evaluator=model)


def test_executors_can_work_for_it(clobber):
    game = clobber.Clobber(3, 4)
    assert pickle.loads(pickle.dumps((game, game.start))) == (game, game.start)

    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        shared = search.learn(game, games=200, executor=pool)
    assert shared == search.learn(game, games=200)
    with ThreadPoolExecutor(2) as pool:
        value = search.solve(game, game.start, executor=pool).value
    assert value == search.solve(game, game.start).value


def test_records_levels_and_trees(clobber):
    game = clobber.Clobber()
    move = search.choose(game, game.start, level=2)
    record = search.Record(game, game.start, [move])
    assert search.Record.parse(game, str(record)).state == game.play(game.start, move)

    tree = search.mcts(game, game.start, 300, tree=True).tree
    assert tree[move].state == record.state


def test_a_search_can_be_stopped_and_an_exception_ends_it(clobber):
    game = clobber.Clobber(8, 8)
    stop = oihan.Stop()
    threading.Timer(0.05, stop.stop).start()
    assert search.solve(game, game.start, stop=stop).value is None

    with pytest.raises(ZeroDivisionError):
        search.alphabeta(game, game.start, progress=lambda _: 1 / 0)


def test_bad_input_gets_the_usual_errors(clobber, tmp_path):
    game = clobber.Clobber(2, 2)
    with pytest.raises(ValueError, match="from 1 to 8"):
        clobber.Clobber(9)
    with pytest.raises(errors.IllegalMoveError):
        game.play(game.start, "a1a8")
    with pytest.raises(errors.InvalidPositionError, match="2 rows of 2"):
        game.parse_position("xo")
    with pytest.raises(errors.InvalidPositionError, match="Othello"):
        search.solve(game, games.Othello().start)
    with pytest.raises(errors.GameOverError):
        search.alphabeta(game, game.parse_position("x./.."))
    with pytest.raises(FileNotFoundError):
        search.solve(game, game.start, file=tmp_path / "missing" / "file")


def test_another_version_is_refused(clobber):
    script = "import oihan; oihan.__version__ = '0.0.1'; import clobber"
    ran = subprocess.run(
        [sys.executable, "-c", script],
        cwd=Path(clobber.__file__).parent,
        capture_output=True,
        text=True,
    )
    assert "ImportError" in ran.stderr and "oihan 0.0.1 is installed" in ran.stderr
