"""Baso Xake's boards, engine, records and review."""

import copy
import pickle
from xml.etree import ElementTree

import pytest
from oihan import baso

WIN_IN_TWO = "7p/8/8/8/8/6S1/8/P7 w"


def test_the_start():
    board = baso.Board()

    assert baso.Move("e2e3") in board.legal_moves
    assert board.turn == "white"
    assert board.outcome is None


def test_perft_reports_each_first_move():
    board = baso.Board()
    reports = []

    assert board.perft(4, progress=lambda *counts: reports.append(counts)) == 11664
    total = len(board.legal_moves)
    assert reports == [(done + 1, total) for done in range(total)]


def test_a_copy_has_its_own_moves():
    board = baso.Board(moves=["e2e3"])
    twin = copy.copy(board)

    assert str(board.pop()) == "e2e3"
    assert board.fen == baso.Board().fen
    assert twin.turn == "black"


def test_the_repr_and_a_pickle_rebuild_a_board():
    board = baso.Board(moves="e2e3", repetitions=None, quiet_plies=30)

    assert eval(repr(board), {"Board": baso.Board}) == board
    assert pickle.loads(pickle.dumps(board)) == board
    assert board != baso.Board(moves="e2e3")


def test_taking_the_last_pawn_wins():
    board = baso.Board("8/8/8/4p3/4P3/8/8/8 w", moves=["e4e5"])
    assert board.outcome == baso.Outcome(baso.Colour.WHITE, "no pawns", "1-0")


def test_the_picture_has_an_arrow_for_the_last_move():
    picture = ElementTree.fromstring(baso.Board(moves="e2e3 e7e6")._repr_svg_())
    assert len(picture.findall("*[@class='arrow']")) == 1


def test_analysis_reports_each_depth_and_repeats():
    engine = baso.Engine()
    reports = []
    lines = engine.analyse(baso.Board(), depth=5, multipv=3, progress=reports.append)

    assert [report[0].depth for report in reports] == [1, 2, 3, 4, 5]
    assert lines == engine.analyse(baso.Board(), depth=5, multipv=3)
    assert lines[0].score >= lines[1].score >= lines[2].score
    assert lines[0].pv[0] == lines[0].move
    assert sum(lines[0].wdl) == pytest.approx(1)


def test_forced_results_have_their_distance():
    engine = baso.Engine()
    [win] = engine.analyse(WIN_IN_TWO, depth=6)
    [loss] = engine.analyse(baso.Board(WIN_IN_TWO, moves=[win.move]), depth=6)

    assert (win.score, win.win_in, win.loss_in) == (baso.WIN - 3, 3, None)
    assert (loss.score, loss.win_in, loss.loss_in) == (2 - baso.WIN, None, 2)


def test_a_proof_has_a_winning_line():
    engine = baso.Engine()
    proof = engine.prove(WIN_IN_TWO, 2)

    assert engine.prove(WIN_IN_TWO, 1) == baso.Proof(win=False, pv=())
    assert proof.win
    assert baso.Board(WIN_IN_TWO, moves=proof.pv).outcome.result == "1-0"


def test_a_batch_equals_single_evaluations():
    engine = baso.Engine()
    boards = [WIN_IN_TWO, baso.Board()]
    assert engine.evaluate_many(boards).tolist() == list(map(engine.evaluate, boards))


def test_a_record_goes_through_a_file_and_a_review(tmp_path):
    board = baso.Board("7p/8/8/7S/8/8/8/P6s w", moves="h5h4 h1h4")
    path = tmp_path / "game.pgn"
    baso.write_games(path, [baso.Record(board, {"White": "<i>"}, {1: "oops"})])

    [record] = baso.read_games(path)
    assert record.board == board

    review = baso.Engine().review(path, nodes=5000)
    first = review.rows()[0]
    assert first["best"] == "h5h8"
    assert first["grade"] == "blunder"
    assert first["comment"] == "oops"
    assert "<i>" not in review.to_html()
