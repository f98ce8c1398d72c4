"""GNU Backgammon's external protocol in both directions, and its files."""

import re
import socket
import subprocess

import pytest
from oihan import arena
from oihan import backgammon as bg

POINTS = "0:-2:0:0:0:0:5:0:3:0:0:0:-5:5:0:0:0:-3:0:-5:0:0:0:0:2:0"
OPENING = f"board:a:b:0:0:0:{POINTS}:1:3:1:0:0:1:1:1:0:1:-1:0:25:0:0:0:0:2:0:0:0"


@pytest.fixture
def server(command):
    with subprocess.Popen(
        [*command, "serve", "--port", "0", "--plies", "1"],
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        yield process.stdout.readline().split()[-1]
        process.terminate()


def test_the_server_answers_and_survives_bad_lines(server):
    host, port = server.split(":")
    assert host == "127.0.0.1"
    with (
        socket.create_connection((host, int(port)), timeout=30) as connection,
        connection.makefile("rw") as stream,
    ):

        def ask(line):
            print(line, end="\n\0", file=stream, flush=True)
            return stream.readline().strip()

        assert all(
            ask(line).startswith("Error")
            for line in [
                "board:1:2",
                "x" * 100_000,
                OPENING.replace(":5:0:3", ":99:0:3"),
            ]
        )
        assert ask(OPENING) == "8/5 6/5"
        assert float(
            ask(f"evaluation fibsboard {OPENING}").split()[0]
        ) == pytest.approx(0.525, abs=0.01)
        doubled = OPENING.replace(":1:3:1:0:0:1:1:1:0:", ":1:0:0:0:0:1:1:1:1:")
        assert [ask(doubled), ask("set beavers on"), ask(doubled)][::2] == [
            "take",
            "beaver",
        ]


def test_our_client_and_server_lose_nothing_in_between(server):
    results = arena.run(
        arena.Backgammon(length=5, luck_adjusted=False),
        [f"external:address={server}", "oihan:plies=1"],
        games=8,
    )
    assert results.matchups[0].pentanomial == (0, 0, 4, 0, 0) and results.matchups[
        0
    ].forfeits == (0, 0)


@pytest.mark.parametrize("seat", [0, 1])
def test_gnubg_referees_a_match_and_we_read_its_files(gnubg, server, seat, tmp_path):
    other = f"set player {1 - seat}"
    output = gnubg(
        "set seed 4", "set display off", "set automatic game on", f"{other} gnubg",
        f"{other} chequer evaluation plies 0", f"{other} cube evaluation plies 0",
        f"set player {seat} external {server}", "new match 11", "save match m.sgf", "export match mat m.mat",
        "show score",
    )  # fmt: skip
    score = tuple(map(int, re.findall(r"is: \S+ (\d+), \S+ (\d+)", output)[-1]))
    match = bg.read_match(tmp_path / "m.sgf")
    assert (
        max(score) >= 11
        and match.score == bg.read_match(tmp_path / "m.mat").score == score
        and not match.warnings
    )
    # A score or cube that was misread would show as large cube errors.
    assert bg.Engine().review(match, plies=1).players[seat].cube_loss < 0.01


def test_gnubg_plays_in_the_arena(gnubg):
    for game in (
        arena.Backgammon(length=5),
        arena.Backgammon(jacoby=True, beavers=True),
    ):
        matchup = arena.run(
            game, ["oihan:plies=0", "gnubg:plies=0"], games=20
        ).matchups[0]
        assert (
            matchup.forfeits == (0, 0)
            and abs(matchup.luck_adjusted.mean - (0.5 if game.length else 0)) < 0.25
        )


def test_gnubg_understands_our_cube_questions(gnubg, club):
    suite = club.parents[3] / "backgammon-engine/tests/data/cube.tsv"
    assert arena.score_suite(suite, "gnubg:plies=1").loss.mean < 0.02


@pytest.mark.parametrize(
    ("name", "load"), [("m.mat", "import mat"), ("m.sgf", "load match")]
)
def test_gnubg_imports_what_we_write(gnubg, club, tmp_path, name, load):
    match = bg.read_match(club)
    match.save(tmp_path / name)
    output = gnubg(f"{load} {name}", "show score", "save match back.sgf")
    assert re.search(r"Ann 3, Jos\S+ 0", output) and "nvalid" not in output
    back = bg.read_match(tmp_path / "back.sgf")
    assert [game.position.pips for game in back.games] == [
        game.position.pips for game in match.games
    ]
