"""GNU Backgammon's external protocol in both directions, and its files."""

import re
import socket
import subprocess
from pathlib import Path

import pytest
from oihan import arena
from oihan import backgammon as bg

CUBE_SUITE = Path(__file__).parents[2] / "crates/backgammon-engine/tests/data/cube.tsv"

STARTING_POINTS = "0:-2:0:0:0:0:5:0:3:0:0:0:-5:5:0:0:0:-3:0:-5:0:0:0:0:2:0"


def board_line(*, points=STARTING_POINTS, dice="0:0", was_doubled=0):
    """A money game as the protocol writes it: in the `board:` line of FIBS."""
    names_and_score = "a:b:0:0:0"
    turn = f"1:{dice}:0:0"
    cube = f"1:1:1:{was_doubled}"
    direction_and_counts = "1:-1:0:25:0:0:0:0:2:0:0:0"
    return f"board:{names_and_score}:{points}:{turn}:{cube}:{direction_and_counts}"


OPENING = board_line(dice="3:1")


@pytest.fixture
def server(command):
    """The address of a running `oihan serve`."""
    arguments = [*command, "serve", "--port", "0", "--plies", "1"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as process:
        yield process.stdout.readline().split()[-1]
        process.terminate()


@pytest.fixture
def ask(server):
    """A function that sends the server a line as gnubg does, and returns the answer."""
    host, port = server.split(":")
    with (
        socket.create_connection((host, int(port)), timeout=30) as connection,
        connection.makefile("rw") as stream,
    ):

        def ask(line):
            print(line, end="\n\0", file=stream, flush=True)
            return stream.readline().strip()

        yield ask


def test_the_server_listens_only_to_this_machine(server):
    assert server.startswith("127.0.0.1:")


def test_the_server_survives_bad_lines(ask):
    too_many_checkers = STARTING_POINTS.replace(":5:0:3", ":99:0:3")

    for line in ["board:1:2", "x" * 100_000, board_line(points=too_many_checkers)]:
        assert ask(line).startswith("Error")
        assert ask(OPENING) == "8/5 6/5"


def test_the_server_evaluates(ask):
    winning_chance = ask(f"evaluation fibsboard {OPENING}").split()[0]

    assert float(winning_chance) == pytest.approx(0.525, abs=0.01)


def test_the_server_beavers_only_when_it_may(ask):
    doubled = board_line(was_doubled=1)
    assert ask(doubled) == "take"

    ask("set beavers on")
    assert ask(doubled) == "beaver"


def test_our_client_and_server_lose_nothing_in_between(server):
    game = arena.Backgammon(length=5, luck_adjusted=False)
    players = [f"external:address={server}", "oihan:plies=1"]

    (matchup,) = arena.run(game, players, games=8).matchups

    # The same engine with the same dice wins exactly one match of each pair.
    assert matchup.pentanomial == (0, 0, 4, 0, 0)
    assert matchup.forfeits == (0, 0)


def score_shown(output):
    """The last score that gnubg printed, by name: a match file may change the seats."""
    line = re.findall(r"is: (\S+ \d+, \S+ \d+)", output)[-1]
    return {name: int(points) for name, points in re.findall(r"(\S+) (\d+)", line)}


@pytest.mark.parametrize("seat", [0, 1])
def test_gnubg_referees_a_match_and_we_read_its_files(gnubg, server, seat, tmp_path):
    set_opponent = f"set player {1 - seat}"
    output = gnubg(
        "set seed 4",
        "set display off",
        "set automatic game on",
        f"{set_opponent} gnubg",
        f"{set_opponent} chequer evaluation plies 0",
        f"{set_opponent} cube evaluation plies 0",
        f"set player {seat} external {server}",
        "new match 11",
        "save match m.sgf",
        "export match mat m.mat",
        "show score",
    )
    score = tuple(score_shown(output).values())
    assert max(score) >= 11

    match = bg.read_match(tmp_path / "m.sgf")
    assert match.score == score
    assert not match.warnings
    assert bg.read_match(tmp_path / "m.mat").score == score

    # A score or cube that was misread would show as large cube errors.
    assert bg.Engine().review(match, plies=1).players[seat].cube_loss < 0.01


@pytest.mark.parametrize(
    ("rules", "even_result"),
    [({"length": 5}, 0.5), ({"jacoby": True, "beavers": True}, 0.0)],
)
def test_gnubg_plays_in_the_arena(gnubg, rules, even_result):
    game = arena.Backgammon(**rules)
    players = ["oihan:plies=0", "gnubg:plies=0"]

    (matchup,) = arena.run(game, players, games=20).matchups

    assert matchup.forfeits == (0, 0)
    assert matchup.luck_adjusted.mean == pytest.approx(even_result, abs=0.25)


def test_gnubg_understands_our_cube_questions(gnubg):
    assert arena.score_suite(CUBE_SUITE, "gnubg:plies=1").loss.mean < 0.02


def final_pips(match):
    return [game.position.pips for game in match.games]


@pytest.mark.parametrize(
    ("name", "load"), [("m.mat", "import mat"), ("m.sgf", "load match")]
)
def test_gnubg_imports_what_we_write(gnubg, club, tmp_path, name, load):
    match = bg.read_match(club)
    match.save(tmp_path / name)

    output = gnubg(f"{load} {name}", "show score", "save match back.sgf")

    assert re.search(r"Ann 3, Jos\S+ 0", output)
    assert "invalid" not in output.lower()
    assert final_pips(bg.read_match(tmp_path / "back.sgf")) == final_pips(match)


@pytest.mark.parametrize(
    ("answers", "cube"),
    [
        (["beaver", "take"], 4),
        (["beaver", "beaver", "take"], 8),
        (["beaver", "drop"], 2),
        (["beaver", "beaver", "drop"], 4),
    ],
)
def test_redoubles_made_in_gnubg_survive_converting(
    gnubg, oihan, tmp_path, answers, cube
):
    people = ["set player 0 human", "set automatic game off", "set automatic roll off"]
    opening = ["set rng manual", "new session", "3 1", "8/5 6/5"]
    ending = ["resign normal", "accept"] if answers[-1] == "take" else []
    saving = ["show score", "export match mat theirs.mat", "save match theirs.sgf"]
    played = gnubg(*people, *opening, "double", *answers, *ending, *saving)
    assert sorted(score_shown(played).values()) == [0, cube]

    oihan("convert", "theirs.mat", "ours.sgf")
    oihan("convert", "theirs.sgf", "ours.mat")

    for load in ["load match ours.sgf", "import mat ours.mat"]:
        assert score_shown(gnubg(load, "show score")) == score_shown(played), load
