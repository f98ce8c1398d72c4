"""The Python names, value objects, errors, threads and interruption."""

import copy
import pickle
import signal
import threading
import time
from xml.etree import ElementTree

import numpy as np
import oihan
import pandas as pd
import pytest
from oihan import arena, baso, errors
from oihan import backgammon as bg

START = "4HPwATDgc/ABMA"


def test_baso_board():
    board = baso.Board()
    assert (
        "e2e3" in map(str, board.legal_moves)
        and board.perft(4) == 11664
        and board.outcome is None
    )
    board.push("e2e3")
    twin = copy.copy(board)
    assert (
        eval(repr(board), {"Board": baso.Board})
        == board
        == pickle.loads(pickle.dumps(board))
    )
    assert (
        str(board.pop()) == "e2e3"
        and board.fen == baso.Board().fen
        and twin.turn == "black"
    )
    assert baso.Board("8/8/8/4p3/4P3/8/8/8 w", moves=["e4e5"]).outcome == baso.Outcome(
        baso.Colour.WHITE, "no pawns", "1-0"
    )


def test_baso_engine():
    engine, depths = baso.Engine(threads=1), []
    lines = engine.analyse(
        baso.Board(),
        depth=5,
        multipv=3,
        progress=lambda lines: depths.append(lines[0].depth),
    )
    assert depths == [1, 2, 3, 4, 5] and lines == engine.analyse(
        baso.Board(), depth=5, multipv=3
    )
    assert (
        lines[0].score >= lines[2].score
        and lines[0].pv[0] == lines[0].move
        and sum(lines[0].wdl) == pytest.approx(1)
    )
    ending = "7p/8/8/8/8/6S1/8/P7 w"
    assert engine.analyse(ending, depth=6)[0].score == baso.WIN - 3
    assert [engine.prove(ending, moves).win for moves in (1, 2)] == [False, True]
    assert engine.evaluate_many([ending]).tolist() == [engine.evaluate(ending)]


def test_backgammon_names():
    position, engine = bg.Position(START), bg.Engine(threads=1)
    plays = position.legal_plays((1, 3))
    assert (
        position == bg.Position() and position.pips == (167, 167) and len(plays) == 16
    )
    ranked = engine.analyse(position, dice=(3, 1), plies=2, cubeful=False)
    assert (str(ranked[0].play), ranked[0].plies) == ("8/5 6/5", 2) and {
        entry.play for entry in ranked
    } == set(plays)
    after = position.after(ranked[0].play)
    assert after == position.after("8/5 6/5") and after.pips == (167, 163)
    assert engine.evaluate(after, plies=2).equity == pytest.approx(
        -ranked[0].equity, abs=1e-5
    )
    assert engine.cube(position, plies=1).action == "No double, take"
    assert abs(engine.rollout(after, trials=72, seed=1).equity + ranked[0].equity) < 0.1


def test_batches_equal_single_calls():
    engine, start = bg.Engine(threads=2), bg.Position()
    positions = [start.after(play) for play in start.legal_plays("66")]
    table = engine.evaluate_many(positions, plies=1)
    assert (
        isinstance(table, np.ndarray)
        and table.shape == (11, 6)
        and engine.evaluate_many([]).shape == (0, 6)
    )
    assert table[:, [0, 5]].tolist() == [
        [value.win, value.equity]
        for value in (engine.evaluate(p, 1) for p in positions)
    ]


def test_values_hash_compare_and_pickle(club):
    engine, position = (
        bg.Engine(),
        bg.Position("XGID=-aBa--D-CB--cB---d-cB-ba--:1:1:-1:52:2:4:0:7:10"),
    )
    values = [
        position,
        position.legal_plays()[0],
        engine.evaluate(position),
        engine.analyse(position, plies=0)[0],
        engine.cube(position, plies=0),
        engine.rollout_plays(position, 2, trials=4),
        bg.read_match(club),
        bg.read_match(club).games[0],
        engine.review(bg.read_match(club), plies=0),
        baso.Move("e4e5w"),
        baso.Engine().analyse(baso.Board(), depth=2)[0],
    ]
    for value in values:
        twin = pickle.loads(pickle.dumps(value))
        assert (
            twin == value
            and hash(twin) == hash(value)
            and b"._" not in pickle.dumps(value)
        )
    assert pickle.loads(pickle.dumps(engine)).evaluate(position) == values[2]


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda: baso.Board("8/8 w"), errors.InvalidPositionError),
        (lambda: baso.Board().push("e2"), errors.InvalidMoveError),
        (lambda: baso.Board().push("e2e4"), errors.IllegalMoveError),
        (lambda: baso.Board().pop(), errors.IllegalMoveError),
        (lambda: baso.Board().perft(-1), errors.InvalidOptionError),
        (lambda: baso.Engine(threads=10**30), errors.InvalidOptionError),
        (lambda: baso.Engine(table_mb=10**6), errors.InvalidOptionError),
        (
            lambda: baso.Engine().analyse(baso.Board(), time=float("nan")),
            errors.InvalidOptionError,
        ),
        (lambda: baso.Engine().analyse("8/8/8/8/8/8/8/P7 w"), errors.GameOverError),
        (lambda: bg.Position("nonsense"), errors.InvalidPositionError),
        (lambda: bg.Position().legal_plays((7, -1)), errors.InvalidDiceError),
        (
            lambda: bg.Position("-b----E-C---dE---cae----B-:0:0:1:64:0:0:0:0:10").after(
                "24/14"
            ),
            errors.AmbiguousMoveError,
        ),
        (lambda: bg.Engine().analyse(START), errors.InvalidDiceError),
        (lambda: bg.Engine().evaluate(START, plies=9), errors.InvalidOptionError),
        (lambda: bg.Engine().rollout(START, trials=0), errors.InvalidOptionError),
        (lambda: bg.Engine(weights=b"junk"), errors.InvalidFileError),
        (lambda: bg.Match("junk"), errors.InvalidFileError),
        (lambda: arena.run(arena.BasoXake(), ["random"]), errors.InvalidOptionError),
    ],
)
def test_bad_input_is_a_value_error(call, error):
    with pytest.raises(error):
        call()
    assert issubclass(error, ValueError)


ENDLESS = [
    lambda **options: baso.Engine(threads=2).analyse(
        baso.Board(), depth=100, **options
    ),
    lambda **options: bg.Engine().analyse(
        START, (1, 1), plies=4, candidates=40, **options
    ),
    lambda **options: bg.Engine().rollout(START, trials=10**8, **options),
    lambda **options: arena.run(
        arena.BasoXake(depth=100), ["oihan", "oihan"], **options
    ),
]


@pytest.mark.parametrize("call", [*ENDLESS, lambda: baso.Board().perft(12)])
def test_ctrl_c_ends_a_long_call(call):
    # The timer's thread runs only if the call has released the GIL.
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        call()
        time.sleep(1)


@pytest.mark.parametrize("call", ENDLESS[:3])
def test_a_callback_can_stop_or_raise(call):
    stop, seen = oihan.Stop(), []
    result = call(stop=stop, progress=lambda so_far: (seen.append(so_far), stop.stop()))
    assert seen and type(result) is type(seen[0])
    with pytest.raises(ZeroDivisionError):
        call(progress=lambda _: 1 / 0)


def test_match_review(club, tmp_path):
    match = bg.Match(
        club.read_text("utf-8")
        .replace("Ann", "<b>&Ann")
        .replace("a quiet move", "<script>\x1b")
    )
    assert (match.players, match.length) == (("<b>&Ann", "José"), 5)
    assert [(game.score_before, game.winner, game.points) for game in match.games] == [
        ((0, 0), 0, 2),
        ((2, 0), 0, 1),
        ((3, 0), None, 0),
    ]
    review = bg.Engine().review(match, plies=1)
    frame = pd.DataFrame(review.rows())
    assert (
        set(frame.kind) == {"checker", "double", "take"}
        and frame.illegal.sum() == 1
        and set(frame.plies) == {1}
    )
    drop = frame[frame.played == "pass"].iloc[0]
    assert (drop.best, drop.grade, drop.player) == ("take", "blunder", 1)
    own = frame[frame.player == 1]
    assert review.players[1].performance_rating == pytest.approx(
        500 * own.loss.sum() / own.counted.sum()
    )
    review.save_html(tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert (
        "<b>&" not in page
        and "<script" not in page
        and page.count("<svg") == 1 + (frame.grade != "good").sum()
    )


def test_baso_records_and_review(tmp_path):
    board = baso.Board("7p/8/8/7S/8/8/8/P6s w", moves="h5h4 h1h4")
    baso.write_games(
        tmp_path / "game.pgn", [baso.Record(board, {"White": "<i>"}, {1: "oops"})]
    )
    (record,) = baso.read_games(tmp_path / "game.pgn")
    review = baso.Engine().review(record, nodes=5000)
    assert record.board == board and "<i>" not in review.to_html()
    assert [review.rows()[0][key] for key in ("best", "grade", "comment")] == [
        "h5h8",
        "blunder",
        "oops",
    ]


def test_pictures_are_svg_with_arrows():
    for picture, arrows in [
        (bg.Position().svg("8/5 6/5"), 2),
        (bg.Position()._repr_svg_(), 0),
        (baso.Board(moves=["e2e3"])._repr_svg_(), 1),
    ]:
        assert (
            sum(
                element.get("class") == "arrow"
                for element in ElementTree.fromstring(picture)
            )
            == arrows
        )
