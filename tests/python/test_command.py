"""The `oihan` command, run as users run it."""

import json
import os
import shlex
import shutil
import struct
import subprocess
import time

import pytest
from oihan import backgammon as bg
from oihan import baso

OPENING = "4HPwATDgc/ABMA"
# The squirrel takes Black's last pawn, at once or on its second move.
WIN_IN_ONE = "7p/8/8/7S/8/8/8/P7 w"
WIN_IN_TWO = "7p/8/8/8/8/6S1/8/P7 w"


@pytest.fixture
def oihan_json(oihan):
    def run(*arguments, status=0):
        return json.loads(oihan(*arguments, "--json", status=status))

    return run


def test_analyse_reads_an_xgid_that_starts_with_a_hyphen(oihan):
    output = oihan("analyse", "-b----E-C---eE---c-e----B-:0:0:1:13:0:0:0:0:10")

    assert " 1. 8/5 6/5" in output


def test_analyse_gives_a_program_every_play(oihan_json):
    plays = oihan_json("analyse", OPENING, "--dice", "31")["plays"]

    assert plays[0]["play"] == "8/5 6/5"
    assert len(plays) == 16


def test_analyse_judges_the_cube_when_there_are_no_dice(oihan):
    assert "Best: No redouble, take" in oihan("analyse", "tm0BBByz7wYAAA:UQmgAAAAEAAA")


def test_analyse_reads_a_fen_that_is_not_in_quotes(oihan_json):
    best = oihan_json("analyse", *WIN_IN_ONE.split(), "--depth", 3)["lines"][0]

    assert best["move"] == "h5h8"
    assert best["win_in"] == 1


def test_a_proof_finds_the_shortest_win(oihan):
    assert "A forced win in 2" in oihan("analyse", WIN_IN_TWO, "--prove", 3)
    assert "no forced win in 1" in oihan("analyse", WIN_IN_TWO, "--prove", 1)


def test_perft_divides_its_count_among_the_first_moves(oihan):
    *rows, total = oihan("perft", 4, "--divide").splitlines()
    counts = dict(row.split() for row in rows)

    assert oihan("perft", 4) == "11664\n"
    assert int(total) == sum(map(int, counts.values())) == 11664
    assert set(counts) == {str(move) for move in baso.Board().legal_moves}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["analyse", "srwbbwrs/pppppppp/8/8 w"], "4 ranks"),
        (["analyse", "4HPwATDgc/ABM"], "13 characters"),
        (["analyse", "8/8/8/8/8/8/8/P7 w"], "game is over"),
        (["analyse", "startpos", "--threads", 99999], "not 99999"),
        (["analyse", "startpos", "--plies", 1], "use --depth"),
        (["analyse", OPENING, "--depth", 1], "use --plies"),
        (["rollout", "startpos"], "only backgammon"),
        (["perft", 99], "not 99"),
        (["review", "missing.mat"], "missing.mat: No such file"),
    ],
)
def test_bad_input_names_its_cause(oihan, arguments, cause):
    assert cause in oihan(*arguments, status=1)


def test_every_instruction_set_builds_the_same_tree(oihan_json, monkeypatch):
    def best_line(instruction_set):
        monkeypatch.setenv("OIHAN_SIMD", instruction_set)
        return oihan_json("analyse", "startpos", "--depth", 10)["lines"][0]

    portable = best_line("portable")

    assert portable["depth"] == 10
    assert best_line("avx2") == portable
    assert best_line("avx512") == portable


def test_rollout_equals_pythons(oihan_json):
    rollout = oihan_json("rollout", OPENING, "--cubeless", "--trials", 36, "--seed", 7)
    (result,) = rollout["results"]

    expected = bg.Engine().rollout(bg.Position(), trials=36, seed=7)
    assert result["equity"] == expected.equity
    assert result["std_error"] == expected.std_error


def test_one_bad_file_does_not_stop_a_folder(oihan, club, tmp_path):
    (tmp_path / "a.txt").write_text("no match here")
    shutil.copy(club, tmp_path / "b.mat")
    (tmp_path / "c.pgn").write_text("1. e2e3 e7e6")

    quickly = ["--plies", 0, "--nodes", 1000]
    output = oihan("review", ".", *quickly, "--html", "reports", status=1)

    assert "a.txt: line 1" in output
    assert "Ann 3–0 José" in output
    assert "1 of 3 files" in output
    reports = sorted(path.name for path in tmp_path.glob("reports/*.html"))
    assert reports == ["b.html", "c.html", "index.html"]


def test_a_review_does_not_depend_on_the_files_before_it(oihan_json, club, tmp_path):
    (tmp_path / "a.pgn").write_text("1. e2e3 e7e6 2. d2d3 d7d6")
    files = [club, "a.pgn"]

    reviews = oihan_json("review", *files, *files, "--plies", 1, "--nodes", 2000)

    assert [review["game"] for review in reviews[:2]] == ["backgammon", "baso"]
    assert reviews[2:] == reviews[:2]


def ugi(oihan, *lines):
    return oihan("ugi", stdin="\n".join(lines)).splitlines()


def answers(lines, keyword):
    """The word after `keyword`, in each line that starts with it."""
    return [line.split()[1] for line in lines if line.startswith(f"{keyword} ")]


@pytest.mark.parametrize(
    "nonsense",
    [
        "\0\xff",
        pytest.param("x" * 2_000_000, id="a long line"),
        "setoption name Hash value -1",
        "position fen 8/8",
        "position startpos moves e2e5",
    ],
)
def test_ugi_keeps_its_position_through_nonsense(oihan, nonsense):
    lines = ugi(
        oihan,
        "position startpos moves e2e3",
        nonsense,
        "query p1turn",
        "query result",
        "go depth 2",
    )

    assert answers(lines, "response") == ["false", "none"]
    (move,) = answers(lines, "bestmove")
    assert move in map(str, baso.Board(moves=["e2e3"]).legal_moves)


def test_ugi_answers_isready_while_it_searches(oihan):
    lines = ugi(oihan, "ugi", "go infinite", "isready", "stop")
    keywords = [line.split()[0] for line in lines]

    handshakes = [word for word in keywords if word in {"ugiok", "readyok", "bestmove"}]
    assert handshakes == ["ugiok", "readyok", "bestmove"]


def test_ugi_gives_a_move_even_for_a_limit_that_it_cannot_read(oihan):
    (move,) = answers(ugi(oihan, "go depth banana"), "bestmove")

    assert move in map(str, baso.Board().legal_moves)


def test_ugi_reports_as_many_lines_as_multipv_asks(oihan):
    lines = ugi(oihan, "setoption name MultiPV value 2", "go depth 3")
    places = {line.split("multipv ")[1][0] for line in lines if "multipv " in line}

    assert places == {"1", "2"}


def test_ugi_has_no_move_once_the_game_is_over(oihan):
    lines = ugi(oihan, "position fen 8/8/8/8/8/8/8/P7 b", "query result", "go depth 3")

    assert answers(lines, "response") == ["p1win"]
    assert answers(lines, "bestmove") == ["0000"]


def lines_in(path):
    return path.read_text().count("\n") if path.exists() else 0


def test_a_killed_match_resumes(oihan_json, command, tmp_path):
    path = tmp_path / "run.jsonl"
    players = [f"ugi:name=ours,cmd={shlex.join(command)} ugi", "random"]
    arguments = ["match", "baso", *players, "--nodes", "300", "--games", "40"]
    arguments += ["--results", path]

    with subprocess.Popen([*command, *arguments], stdout=subprocess.DEVNULL) as run:
        while run.poll() is None and lines_in(path) < 4:
            time.sleep(0.005)
        run.kill()
    header_and_first_games = path.read_text().splitlines()[:4]
    assert 4 <= lines_in(path) < 41

    (matchup,) = oihan_json(*arguments)["matchups"]

    assert matchup["forfeits"] == [0, 0]
    assert matchup["wins"] > 35
    lines = path.read_text().splitlines()
    assert lines[:4] == header_and_first_games
    assert sorted(json.loads(line)["number"] for line in lines[1:]) == list(range(40))


def test_playing_baso_by_lines_across_a_resume(oihan, tmp_path):
    typed = "e2e4\ne2e3\nhint\nundo\nd2d3\n"
    output = oihan("play", "baso", "--level", 1, "--seed", 1, stdin=typed)
    assert "one step" in output
    assert "Hint:" in output

    oihan("play", "baso", "--resume", "oihan-baso-1.pgn", stdin="a2a3\nquit\n")

    (record,) = baso.read_games(tmp_path / "oihan-baso-1.pgn")
    moves = [str(move) for move in record.board.moves]
    assert len(moves) == 4
    assert moves[::2] == ["d2d3", "a2a3"]


def test_a_new_game_does_not_replace_a_saved_one(oihan, tmp_path):
    path = tmp_path / "game.pgn"
    path.write_text("1. e2e3")

    assert "exists" in oihan("play", "baso", "--save", path, status=1)
    assert path.read_text() == "1. e2e3"


def test_a_blunder_can_be_taken_back(oihan):
    start = ["--two-players", "--fen", "7p/8/8/7S/8/8/8/P6s w"]

    output = oihan("play", "baso", *start, stdin="h5h4\nundo\nh5h8\n")

    assert output.count("Blunder") == 1
    assert "Better was h5h8" in output
    assert "White wins (no pawns)" in output


@pytest.mark.parametrize("rows", [24, 5])
def test_play_ends_when_its_terminal_closes(command, tmp_path, monkeypatch, rows):
    pty = pytest.importorskip("pty")
    fcntl = pytest.importorskip("fcntl")
    termios = pytest.importorskip("termios")
    monkeypatch.setenv("TERM", "xterm")

    window, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("HHHH", rows, 80, 0, 0))
    path = tmp_path / "game.pgn"
    arguments = [*command, "play", "baso", "--two-players", "--save", path]
    game = subprocess.Popen(arguments, stdin=terminal, stdout=terminal, stderr=terminal)
    os.close(terminal)

    try:
        os.read(window, 1)
        os.write(window, b"e2e3")
        while game.poll() is None and "e2e3" not in path.read_text():
            os.read(window, 4096)
        os.close(window)

        assert game.wait(timeout=60) == 1
        assert "e2e3" in path.read_text()
    finally:
        game.kill()


def as_typed(play):
    """A play in quick entry, unless it bears off: its steps do not tell those dice."""
    if any(end == 0 for _, end, _ in play.steps):
        return f"{play}\n"

    letters = " abcdefghijklmnopqrstuvwxy"
    steps = [f"{letters[start]}{start - end}" for start, end, _ in play.steps]
    return "\n".join(steps) + "\n"


def test_playing_backgammon_to_the_end_across_resumes(oihan, tmp_path):
    path = tmp_path / "game.sgf"
    start = ["play", "backgammon", "--seed", 3]
    engine = bg.Engine()

    output = oihan(*start, "--save", path, stdin="a6\n\n")
    assert "Opening roll" in output
    assert "so you must" in output

    game = bg.read_match(path).games[0]
    while game.winner is None:
        turns_before = len(game.turns)
        play = engine.best_play(game.position, plies=0)

        output = oihan(*start, "--resume", path, stdin=as_typed(play))

        game = bg.read_match(path).games[0]
        assert len(game.turns) > turns_before or game.winner is not None, output

    size = {1: "single", 2: "double", 3: "triple"}[game.points]
    assert f"a {size} game" in output
