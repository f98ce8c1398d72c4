"""Stored work knows the user's own code by the name that the user gave it."""

import json
import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from textwrap import dedent

import pytest
from oihan import arena, errors, search
from oihan import backgammon as bg
from small_games import DiceNim, Nim, altered

RANDOM = ["random", "random"]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "stored"


def timid(stones):
    return 1


def play(referee, path, players=RANDOM, games=2):
    return arena.run(referee, players, games=games, results=path).games


@pytest.mark.parametrize(
    ("referee", "player", "advice"),
    [
        (arena.Referee(Nim(), 9), "random", r"Referee\(..., name="),
        (arena.Referee(DiceNim(), 9), "random", r"Referee\(..., name="),
        (arena.Referee(Nim(), 9, name="nim"), timid, r"timid.*Player\(name"),
        (arena.Referee(Nim(), 9, name="nim"), "ugi:python engine.py", "ugi:name="),
        (arena.BasoXake(), lambda board: board.legal_moves[0], r"Player\(name"),
    ],
)
def test_unnamed_code_is_refused_before_a_file_is_made(referee, player, advice, path):
    with pytest.raises(errors.InvalidOptionError, match=advice):
        play(referee, path, [player, "random"])
    assert not path.exists()


def test_unnamed_code_plays_on_an_executor():
    referee = arena.Referee(Nim(), 9)
    with ThreadPoolExecutor(2) as pool:
        results = arena.run(referee, [timid, "random"], games=4, executor=pool)

    assert (len(results.games), results.players[0]) == (4, "timid")


@pytest.mark.parametrize("game", [Nim(), DiceNim()])
def test_a_run_is_continued_only_under_the_same_names_and_start(game, path):
    def run(start=9, name="nim", player="timid", games=2):
        players = [arena.Player(player, lambda *_: 1), "random"]
        return play(arena.Referee(game, start, name=name), path, players, games)

    run()
    for change, setting in [
        ({"name": "nim 2"}, "game"),
        ({"start": 10}, "starts"),
        ({"player": "bold"}, "player 1's name"),
    ]:
        with pytest.raises(errors.InvalidFileError, match=setting):
            run(**change)
    assert len(run(games=4)) == 4


@dataclass(frozen=True)
class Piles:
    left: frozenset


class Opaque:
    def __init__(self, left):
        self.left = left


@pytest.mark.parametrize("kind", [Piles, Opaque])
def test_a_start_is_known_by_its_data_or_its_notation(kind, path):
    over = altered(Nim(), outcome=lambda state: 0)
    if kind is Opaque:
        with pytest.raises(errors.InvalidOptionError, match="write_position"):
            play(arena.Referee(over, Opaque(1), name="over"), path)
        over.write_position = lambda state: str(sorted(state.left))

    def run(left):
        return play(arena.Referee(over, kind(frozenset(left)), name="over"), path)

    assert run("ab") == run("ba")
    with pytest.raises(errors.InvalidFileError, match="starts"):
        run("ac")


def test_a_start_is_known_again_by_another_process(tmp_path):
    program = dedent("""
        import sys
        from oihan import arena

        class Letters:
            def moves(self, left): return sorted(left)
            def play(self, left, letter): return left - {letter}
            def outcome(self, left): return None if left else -1

        referee = arena.Referee(Letters(), frozenset("abcde"), name="letters")
        arena.run(referee, ["random"] * 2, games=int(sys.argv[1]), results="r")
    """)
    for games in ("2", "4"):
        environment = os.environ | {"PYTHONHASHSEED": games}
        command = [sys.executable, "-c", program, games]
        subprocess.run(command, cwd=tmp_path, env=environment, check=True)

    assert len(arena.Results.load(tmp_path / "r").games) == 4


def test_an_openspiel_game_needs_a_name_only_with_code_of_the_users(path):
    pyspiel = pytest.importorskip("pyspiel")

    def run(text, adapter, path=path, **options):
        start = pyspiel.load_game(text).new_initial_state()
        return play(arena.Referee(adapter, start, random_plies=0, **options), path)

    assert run("nim", search.OpenSpiel()) == run("nim", search.OpenSpiel())
    with pytest.raises(errors.InvalidOptionError, match="name="):
        run("nim", search.OpenSpiel(lambda state: 0))

    named = path.with_name("named")
    run("nim", search.OpenSpiel(), named, name="mine")
    with pytest.raises(errors.InvalidFileError, match="starts"):
        run("nim(is_misere=false)", search.OpenSpiel(), named, name="mine")


def test_a_function_that_version_2_guessed_at_is_given_its_stored_name(path):
    def run(name, games):
        player = arena.Player(name, lambda board: board.legal_moves[0])
        return play(arena.BasoXake(), path, [player, "random"], games)

    run("<lambda>", games=2)
    header, *games = path.read_text().splitlines()
    stored = json.loads(header) | {"version": 2}
    stored["identities"][0]["fingerprint"] = "0123456789abcdef"
    path.write_text("\n".join([json.dumps(stored), *games, ""]))

    with pytest.raises(errors.InvalidFileError, match='"<lambda> 0123456789abcdef"'):
        run("<lambda>", games=4)
    assert len(run("<lambda> 0123456789abcdef", games=4)) == 4


def even(counts):
    return [[0.5, 0, 0, 0, 0]] * len(counts)


def roll_out(name=None, trials=2, **options):
    engine = bg.Engine(evaluator=even, evaluator_name=name)
    return engine.rollout(bg.Position(), trials, truncate=1, **options)


def test_an_unnamed_evaluators_rollout_is_not_continued(path):
    first = roll_out()

    with ThreadPoolExecutor(1) as pool:
        for attempt in [
            lambda: roll_out(file=path),
            lambda: roll_out(file=path, executor=pool),
            lambda: first.merge(roll_out(first_trial=2)),
            lambda: bg.Engine(evaluator=even).resume_rollout(first, 4),
        ]:
            with pytest.raises(errors.InvalidOptionError, match="evaluator_name="):
                attempt()
    assert not path.exists()


def test_an_unnamed_evaluator_rolls_out_on_an_executor():
    with ThreadPoolExecutor(2) as pool:
        assert roll_out(trials=150, executor=pool) == roll_out(trials=150)


def test_a_rollout_is_continued_only_under_the_same_name(path):
    assert roll_out("even", file=path).evaluator_name == "even"

    with pytest.raises(errors.InvalidOptionError, match="evaluator"):
        roll_out("odd", trials=4, file=path)

    copy = pickle.loads(pickle.dumps(bg.Engine(evaluator=even, evaluator_name="even")))
    assert copy.resume_rollout(bg.Rollout.load(path), 4) == roll_out("even", trials=4)


def test_a_rollout_can_be_told_its_evaluators_name(path):
    roll_out().with_evaluator_name("even").save(path)

    assert roll_out("even", trials=4, file=path) == roll_out("even", trials=4)


@pytest.mark.parametrize(
    "options", [{"evaluator_name": "even"}, {"evaluator": even, "evaluator_name": " "}]
)
def test_a_useless_name_is_refused(options):
    with pytest.raises(errors.InvalidOptionError, match="name"):
        bg.Engine(**options)
