"""Shortest wins, long solves, and tables with dice, numbers and files."""

import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from oihan import errors, games, search

MIDDLE_GAME = "4444441233"


class Words:
    """Take one word, or two with the same first letter. The last to take wins."""

    max_score = 1
    start = frozenset(a + b for a in "abcd" for b in "wxyz"[: ord(a) - 96])

    def moves(self, words):
        return [{a, b} for a in words for b in words if a <= b and a[0] == b[0]]

    def play(self, words, taken):
        return words - taken

    def outcome(self, words):
        return None if words else -1


class Race:
    """Throw 0 or 1, and step by it or by one more unless that passes the goal."""

    max_score = 1
    goal = 12
    start = (0, 0)
    rolls = {0: 1, 1: 2}

    def moves(self, state, roll):
        steps = [roll, roll + 1] if roll else [0]
        return [step for step in steps if state[0] + step <= self.goal]

    def play(self, state, step):
        return state[1], state[0] + step

    def outcome(self, state):
        return -1 if state[1] == self.goal else None


class NumberedRace(Race):
    def numbering(self):
        return self

    def count(self):
        return self.goal**2

    def number_of(self, state):
        return None if self.outcome(state) else self.goal * state[0] + state[1]

    def position_of(self, number):
        return divmod(number, self.goal)


def test_the_shortest_win_is_that_of_retrograde():
    game = Words()
    exact = search.retrograde(game, game.start)[game.start]
    report = search.solve(game, game.start, shortest=True)

    assert (report.value, len(report.pv)) == exact
    assert (report.win_in or report.loss_in) == exact.plies


def test_a_solve_goes_on_in_processes_whose_sets_have_other_orders(tmp_path):
    script = (
        "from test_solving import *\n"
        "report = search.solve(Words(), Words.start, nodes=150, file=sys.argv[1])\n"
        "after = report.proved and search.solve(Words(), Words.start - report.move)\n"
        "print(report.value, after and -after.value)"
    )
    value = search.solve(Words(), Words.start).value

    answers = []
    while not answers or answers[-1] == "None False":
        assert len(answers) < 40
        environment = {**os.environ, "PYTHONHASHSEED": str(len(answers))}
        command = [sys.executable, "-c", script, tmp_path / "solve"]
        folder = os.path.dirname(__file__)
        printed = subprocess.check_output(command, cwd=folder, env=environment)
        answers.append(printed.decode().strip())

    assert len(answers) > 1
    assert answers[-1] == f"{value} {value}"


def test_a_solve_refuses_what_it_cannot_keep(tmp_path):
    class Halves(Words):
        def outcome(self, words):
            return None if words else -0.5

    class Opaque(Words):
        def key(self, words):
            return words, len

    file = tmp_path / "solve"
    with pytest.raises(errors.InvalidGameError, match="whole numbers"):
        search.solve(Halves(), Words.start, file=file)
    with pytest.raises(errors.InvalidGameError, match="give the game a key"):
        search.solve(Opaque(), Words.start, file=file)
    with pytest.raises(FileNotFoundError):
        search.solve(Words(), Words.start, file=tmp_path / "missing" / "solve")

    search.solve(Words(), Words.start, file=file)
    with pytest.raises(errors.InvalidFileError, match="another game"):
        search.solve(games.ConnectFour(), games.ConnectFour().start, file=file)


def test_a_solve_is_shared_out_on_dask():
    distributed = pytest.importorskip("distributed")
    game = games.ConnectFour(margins=True)
    state = game.parse_position(MIDDLE_GAME)

    cluster = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with distributed.Client(**cluster) as client, distributed.get_task_stream() as done:
        report = search.solve(game, state, executor=client.get_executor())

    assert report.value == search.solve(game, state).value
    assert search.solve(game, game.play(state, report.move)).value == -report.value
    assert len(done.data) > 2


def test_a_game_in_python_is_shared_out():
    class Counting(ThreadPoolExecutor):
        tasks = 0

        def submit(self, *arguments):
            self.tasks += 1
            return super().submit(*arguments)

    words = frozenset(a + b for a in "abcd" for b in "wxyz")
    with Counting(2) as pool:
        report = search.solve(Words(), words, executor=pool)
    assert report.value == search.solve(Words(), words).value
    assert pool.tasks > 0

    with pytest.raises(ValueError, match="tasks must be at least 1"):
        search.solve(Words(), words, executor=pool, tasks=0)


@pytest.mark.parametrize("game", [Race(), NumberedRace()])
@pytest.mark.parametrize("is_saved", [False, True])
def test_a_table_with_dice_agrees_with_a_deep_search(game, is_saved, tmp_path):
    file = tmp_path / "table" if is_saved else None
    search.retrograde(game, game.start, file=file)
    table = pickle.loads(pickle.dumps(search.retrograde(game, game.start, file=file)))

    assert 0 < table.error <= 1e-6
    for state in [game.start, (7, 4), (10, 11)]:
        deep = search.expectiminimax(game, state, depth=60)
        assert table[state].value == pytest.approx(deep.value, abs=table.error + 1e-8)
    assert table.best_move((10, 11), 1) == 2
    assert table[5, 12].value == -1

    with pytest.raises(errors.InvalidDiceError):
        table.best_move(game.start)


def test_a_saved_table_is_opened_without_solving_and_knows_its_game(tmp_path):
    pig = games.Pig(goal=30)
    file = tmp_path / "table"
    built = search.retrograde(pig, pig.start, file=file)
    opened = search.retrograde(pig, pig.start, file=file, time=0)
    assert (len(opened), opened[pig.start]) == (len(built), built[pig.start])

    with pytest.raises(errors.InvalidFileError, match="another game"):
        search.retrograde(Race(), Race.start, file=file)


def test_a_table_that_would_not_fit_is_refused():
    pig = games.Pig(goal=10_000)
    with pytest.raises(errors.InvalidOptionError, match="MB of memory"):
        search.retrograde(pig, pig.start)
