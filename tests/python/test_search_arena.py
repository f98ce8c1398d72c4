"""The classics and games written in Python, in the arena and served over UGI."""

import io
import shlex
import shutil
import sys
import traceback
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import pytest
from oihan import arena, errors, games
from small_games import DiceNim, Endless, Nim, altered

# From a multiple of four, whoever plays perfectly wins once the other has slipped.
NIM = arena.Referee(Nim(), 40, random_plies=0)
RANDOM = ["random", "random"]


def perfect(stones, roll=3):
    return min(stones % 4 or 1, roll)


def score(referee, players, **options):
    results = arena.run(referee, players, games=10, **options)
    assert not any(game.forfeit for game in results.games)
    return results.matchups[0].score.mean


@pytest.mark.parametrize("player", ["alphabeta:depth=30", "mcts:nodes=300", perfect])
def test_a_player_beats_random_play(player):
    assert score(NIM, [player, "random"]) > 0.8


@pytest.mark.parametrize("player", ["expectiminimax:depth=6", "mcts:nodes=200"])
def test_so_does_one_with_dice(player):
    referee = arena.Referee(DiceNim(), 20)
    assert score(referee, [player, lambda stones, roll: 1]) > 0.5


def test_games_may_be_played_at_once_or_in_other_processes():
    players = ["alphabeta:depth=5", "mcts:nodes=30"]
    referee = arena.Referee(Nim(), 25)

    def transcripts(**options):
        results = arena.run(referee, players, games=6, **options)
        return [game.transcript for game in results.games]

    expected = transcripts()
    assert transcripts(concurrency=3) == expected
    with ProcessPoolExecutor(1, get_context("spawn")) as executor:
        assert transcripts(executor=executor) == expected


def test_margins_count_when_playing_for_points():
    game = altered(Nim(), outcome=lambda stones: None if stones else -3, max_score=9)
    referee = arena.Referee(game, 21, openings=[5, 6], for_points=True)

    results = arena.run(referee, [perfect, perfect], games=2)
    assert [abs(game.points) for game in results.games] == [3, 3]


def test_an_endless_game_is_drawn():
    assert score(arena.Referee(Endless(), 0, max_plies=9), RANDOM) == 0.5


def test_an_illegal_move_forfeits():
    results = arena.run(NIM, [lambda stones: 7, "random"], games=2)
    assert results.matchups[0].losses == 2
    assert "illegal move 7" in results.games[0].reason


def goes_wrong(*arguments):
    raise ZeroDivisionError


@pytest.mark.parametrize("method", ["play", "evaluate", "write_move"])
def test_the_games_exception_ends_the_run(method, capfd):
    referee = arena.Referee(altered(Nim(), **{method: goes_wrong}), 40, depth=2)
    with pytest.raises(ZeroDivisionError) as raised:
        arena.run(referee, ["alphabeta", "random"], games=10**6, concurrency=2)

    assert traceback.extract_tb(raised.tb)[-1].name == "goes_wrong"
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize("player", ["random", arena.Player("one", lambda stones: 1)])
def test_a_game_that_an_exception_cut_short_is_not_recorded(player, tmp_path):
    file = tmp_path / "results.jsonl"
    game = altered(
        Nim(), play=lambda stones, taken: stones - taken if stones > 9 else goes_wrong()
    )
    referee = arena.Referee(game, 40, random_plies=0, name="nim")

    with pytest.raises(ZeroDivisionError):
        arena.run(referee, [player, player], games=4, results=file)
    assert len(file.read_text().splitlines()) == 1


@pytest.mark.parametrize(
    ("referee", "player", "named"),
    [
        (NIM, "alphabeta:threads=2", "one thread"),
        (NIM, "expectiminimax", "no dice"),
        (NIM, "minimax", "kinds of player"),
        (arena.Referee(Nim(), 9, for_points=True), "random", "max_score"),
    ],
)
def test_a_wrong_tournament_is_refused(referee, player, named):
    with pytest.raises(errors.InvalidOptionError, match=named):
        arena.run(referee, [player, "random"])


def replies(game, *commands):
    output = io.StringIO()
    arena.serve_ugi(game, 21, input=io.StringIO("\n".join(commands)), output=output)
    return output.getvalue().splitlines()


def test_the_server_speaks_the_games_notation():
    game = altered(Nim(), write_move=lambda _, taken: "x" * taken, parse_position=int)
    lines = replies(game, "position fen ten", "position fen 9 moves xx", "go depth 5")

    assert "error" in lines[0] and "ten" in lines[0]
    assert lines[-1] == "bestmove xxx"


def test_the_server_outlives_an_exception_in_a_search(capsys):
    lines = replies(altered(Nim(), evaluate=goes_wrong), "go depth 2", "isready")

    assert "readyok" in lines
    assert any("ZeroDivisionError" in line for line in lines)
    assert "goes_wrong" in capsys.readouterr().err


def test_a_served_game_plays_in_the_arena(tmp_path):
    script = tmp_path / "engine.py"
    script.write_text(f"""
import sys
sys.path.append({str(Path(__file__).parent)!r})
from oihan import arena
from small_games import Nim
arena.serve_ugi(Nim(), 40)
""")
    engine = "ugi:" + shlex.join([sys.executable, str(script)])
    referee = arena.Referee(Nim(), 40, random_plies=0, depth=30)
    results = arena.run(referee, [engine, lambda stones: 1], games=2)
    assert results.matchups[0].wins == 2


@pytest.mark.parametrize("margin", [0.5, 20_000])
def test_points_are_never_rounded(margin):
    game = altered(Nim(), outcome={0: -margin}.get, max_score=margin)
    with pytest.raises(errors.InvalidGameError, match="whole outcomes"):
        arena.run(arena.Referee(game, 9, for_points=True), ["random"] * 2, games=2)


def test_a_game_with_dice_may_have_openings():
    referee = arena.Referee(DiceNim(), 9, openings=[1])
    assert {game.moves for game in arena.run(referee, RANDOM, games=4).games} == {
        (1, 0)
    }


def test_a_level_plays_a_game_in_python():
    assert score(NIM, ["oihan:level=7", "random"]) > 0.8


@pytest.mark.parametrize("game", [games.Othello(), games.Ur(pieces=3)], ids=repr)
def test_a_classic_plays_alike_on_threads_and_in_other_processes(game, tmp_path):
    players = ["oihan:nodes=200", "mcts:nodes=20"]

    def transcripts(**options):
        results = arena.run(game, players, games=6, **options)
        return [played.transcript for played in results.games]

    expected = transcripts(results=tmp_path / "run")
    assert transcripts(concurrency=3) == expected
    with ProcessPoolExecutor(1, get_context("spawn")) as executor:
        assert transcripts(executor=executor) == expected


def test_a_function_plays_a_classic_against_several_threads():
    game = games.Ur()
    referee = arena.Referee(game, depth=2, for_points=True)

    def hasty(state, roll):
        return game.moves(state, roll)[0]

    assert score(referee, ["expectiminimax:threads=2", hasty]) > 0.5


def test_a_classic_starts_and_is_served_from_any_state():
    game = games.ConnectFour()
    start = game.parse_position("171712")

    results = arena.run(arena.Referee(game, start, depth=2), ["oihan"] * 2, games=2)
    assert all(played.transcript.startswith("fen ") for played in results.games)

    output = io.StringIO()
    arena.serve_ugi(game, start, input=io.StringIO("go depth 2"), output=output)
    assert output.getvalue().endswith("bestmove 1\n")


def test_an_exception_in_the_servers_input_is_raised():
    commands = altered(io.StringIO(), readline=goes_wrong)
    with pytest.raises(ZeroDivisionError):
        arena.serve_ugi(Nim(), 9, input=commands)


@pytest.mark.parametrize(
    ("game", "player"),
    [
        (games.Breakthrough(), "uci:fairy-stockfish"),
        (games.Othello(), "gtp:gtp-rhino -b 0 -m {depth} -e 6 -w 6"),
    ],
    ids=["uci", "gtp"],
)
def test_other_peoples_engines_play(game, player):
    program = player.partition(":")[2].split()[0]
    if not (shutil.which(program) or shutil.which(program, path="/usr/games")):
        pytest.skip(f"{program} is not installed")

    assert score(arena.Referee(game, depth=3), [player, "random"]) > 0.8
