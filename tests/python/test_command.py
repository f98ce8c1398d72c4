"""The `oihan` command, run as users run it."""

import json
import shlex
import shutil
import subprocess
import time

import pytest
from oihan import backgammon as bg
from oihan import baso


def test_analyse_recognises_the_game(oihan):
    assert " 1. 8/5 6/5" in oihan(
        "analyse", "-b----E-C---eE---c-e----B-:0:0:1:13:0:0:0:0:10"
    )
    assert (
        json.loads(oihan("analyse", "4HPwATDgc/ABMA", "--dice", "31", "--json"))[
            "plays"
        ][0]["play"]
        == "8/5 6/5"
    )
    assert "Best: No redouble, take" in oihan("analyse", "tm0BBByz7wYAAA:UQmgAAAAEAAA")
    assert (
        json.loads(oihan("analyse", "7p/8/8/7S/8/8/8/P7", "w", "--depth", 3, "--json"))[
            "lines"
        ][0]["win_in"]
        == 1
    )
    assert "forced win in 2" in oihan("analyse", "7p/8/8/8/8/6S1/8/P7 w", "--prove", 3)
    assert oihan("perft", 4) == "11664\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["analyse", "srwbbwrs/pppppppp/8/8 w"], "4 ranks"),
        (["analyse", "4HPwATDgc/ABM"], "13 characters"),
        (["analyse", "8/8/8/8/8/8/8/P7 w"], "over"),
        (["analyse", "startpos", "--threads", 99999], "threads"),
        (["perft", 99], "depth"),
        (["review", "missing.mat"], "missing.mat"),
    ],
)
def test_bad_input_names_its_cause(oihan, arguments, cause):
    assert cause in oihan(*arguments, status=1)


def test_every_instruction_set_builds_the_same_tree(oihan, monkeypatch):
    def search(level):
        monkeypatch.setenv("OIHAN_SIMD", level)
        line = json.loads(oihan("analyse", "startpos", "--depth", 10, "--json"))[
            "lines"
        ][0]
        return line["pv"], line["score"], line["nodes"]

    assert search("portable") == search("avx2") == search("avx512")


def test_rollout_equals_pythons(oihan):
    result = json.loads(
        oihan(
            "rollout",
            "4HPwATDgc/ABMA",
            "--cubeless",
            "--trials",
            36,
            "--seed",
            7,
            "--json",
        )
    )
    assert (
        result["results"][0]["equity"]
        == bg.Engine().rollout(bg.Position(), trials=36, seed=7).equity
    )


def test_one_bad_file_does_not_stop_a_folder(oihan, club, tmp_path):
    (tmp_path / "a.txt").write_text("no match here")
    shutil.copy(club, tmp_path / "b.mat")
    (tmp_path / "c.pgn").write_text("1. e2e3 e7e6")
    output = oihan(
        "review", ".", "--plies", 0, "--nodes", 1000, "--html", "reports", status=1
    )
    assert (
        "a.txt: line 1" in output
        and "Ann 3–0 José" in output
        and "1 of 3 files" in output
    )
    assert sorted(path.name for path in (tmp_path / "reports").iterdir()) == [
        "b.html",
        "c.html",
    ]


def test_ugi_survives_nonsense(oihan):
    script = [
        "ugi", "\0\xff", "x" * 2_000_000, "setoption name Hash value -1", "setoption name MultiPV value 2",
        "position fen 8/8", "position startpos moves e2e3", "position startpos moves e2e5", "query p1turn",
        "query result", "go infinite", "isready", "stop", "go depth banana", "position fen 8/8/8/8/8/8/8/P7 b",
        "query result", "go depth 3",
    ]  # fmt: skip
    lines = oihan("ugi", stdin="\n".join(script)).splitlines()
    assert [line for line in lines if line.startswith("response")] == [
        "response false",
        "response none",
        "response p1win",
    ]
    best = [line.split()[1] for line in lines if line.startswith("bestmove")]
    assert {*best[:2]} <= {*map(str, baso.Board(moves=["e2e3"]).legal_moves)} and best[
        2:
    ] == ["0000"]
    assert (
        lines.index("ugiok")
        < lines.index("readyok")
        < lines.index(f"bestmove {best[0]}")
    )
    assert any("multipv 2 score cp" in line for line in lines)


def test_a_killed_match_resumes(oihan, command, tmp_path):
    arguments = [
        "match",
        "baso",
        f"ugi:{shlex.join(command)} ugi",
        "random",
        "--nodes",
        "300",
        "--games",
        "40",
        "--results",
        "run.jsonl",
        "--json",
    ]
    path = tmp_path / "run.jsonl"
    with subprocess.Popen(
        [*command, *arguments], cwd=tmp_path, stdout=subprocess.DEVNULL
    ) as run:
        while run.poll() is None and (
            not path.exists() or path.read_text().count("\n") < 4
        ):
            time.sleep(0.005)
        run.kill()
    matchup = json.loads(oihan(*arguments))["matchups"][0]
    assert matchup["forfeits"] == [0, 0] and matchup["wins"] > 35
    assert sorted(
        json.loads(line)["number"] for line in path.read_text().splitlines()[1:]
    ) == list(range(40))


def test_playing_baso_by_lines(oihan, tmp_path):
    output = oihan(
        "play",
        "baso",
        "--level",
        1,
        "--seed",
        1,
        stdin="e2e4\ne2e3\nhint\nundo\nd2d3\n",
    )
    assert "one step" in output and "Hint:" in output
    oihan("play", "baso", "--resume", "oihan-baso-1.pgn", stdin="a2a3\nquit\n")
    (record,) = baso.read_games(tmp_path / "oihan-baso-1.pgn")
    assert [str(move) for move in record.board.moves[::2]] == ["d2d3", "a2a3"] and len(
        record.board.moves
    ) == 4
    assert "exists" in oihan("play", "baso", "--save", "oihan-baso-1.pgn", status=1)
    ending = oihan(
        "play",
        "baso",
        "--two-players",
        "--fen",
        "7p/8/8/7S/8/8/8/P6s w",
        stdin="h5h4\nundo\nh5h8\n",
    )
    assert "Blunder" in ending and "White wins (no pawns)" in ending


def test_playing_backgammon_to_the_end_across_resumes(oihan, tmp_path):
    output, path = (
        oihan("play", "backgammon", "--seed", 3, "--save", "game.sgf", stdin="a6\n\n"),
        tmp_path / "game.sgf",
    )
    assert "Opening roll" in output and "so you must" in output
    while (game := bg.read_match(path).games[0]).winner is None:
        play = bg.Engine().best_play(game.position, plies=0)
        is_plain = all(end > 0 for _, end, _ in play.steps)
        quick = "\n".join(
            f"{chr(96 + start)}{start - end}" for start, end, _ in play.steps
        )
        output = oihan(
            "play",
            "backgammon",
            "--seed",
            3,
            "--resume",
            path,
            stdin=(quick if is_plain else str(play)) + "\n",
        )
        assert (
            len(bg.read_match(path).games[0].turns) > len(game.turns)
            or bg.read_match(path).games[0].winner is not None
        ), output
    assert f"a {['single', 'double', 'triple'][game.points - 1]} game" in output
