"""Batches as tables, the points away, and kinds of position."""

import copy
import csv
import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from oihan import backgammon as bg
from oihan import errors

CLUB = Path(__file__).parents[2] / "crates/records/tests/data/club.mat"
MATCH = bg.Position().replace(away=(3, 5))
ROLLED = [bg.Position().with_dice("31"), MATCH.with_dice("66")]


def test_cube_many_is_cube_for_each():
    engine = bg.Engine(threads=2)
    positions = [MATCH.after(play) for play in MATCH.legal_plays("65")]
    expected = [engine.cube(position, plies=1) for position in positions]

    assert engine.cube_many(positions, plies=1) == expected
    with ThreadPoolExecutor(2) as pool:
        decisions = engine.cube_many(positions, plies=1, executor=pool)
    assert list(decisions.arrays()["no_double"]) == [it.no_double for it in expected]
    assert [row["action"] for row in decisions.rows()] == [it.action for it in expected]


def test_a_batch_has_a_row_for_each_play():
    rankings = bg.Engine().analyse_many(ROLLED, plies=0)
    rows, arrays = rankings.rows(), rankings.arrays()

    assert len(rows) == sum(map(len, rankings)) == len(arrays["play"])
    for row in rows:
        ranking = rankings[row["item"]]
        ranked = ranking[row["rank"] - 1]
        assert (row["play"], row["win"]) == (str(ranked.play), ranked.win)
        assert row["loss"] == ranking[0].equity - ranked.equity
    assert list(np.isnan(arrays["match_winning_chance"])) == list(arrays["item"] == 0)
    assert bg.Engine().analyse_many([]).arrays()["equity"].shape == (0,)


def test_rankings_pickle_whole_even_when_changed():
    rankings = bg.Engine().analyse_many(ROLLED, plies=1)
    mixed = bg.Ranking([*rankings[0], *rankings[1]])
    edited = bg.Ranking([replace(rankings[0][0], equity="best")])
    for value in (rankings, mixed, edited, bg.Ranking()):
        for again in (pickle.loads(pickle.dumps(value)), copy.deepcopy(value)):
            assert again == value and type(again) is type(value)
            assert repr(again) == repr(value)


def test_an_error_names_the_item():
    engine = bg.Engine()
    with pytest.raises(errors.InvalidPositionError, match=r"^positions\[1\]: "):
        engine.cube_many([MATCH, "nonsense"])
    with pytest.raises(TypeError, match=r"^positions\[0\]: "):
        engine.evaluate_many([7])
    with ThreadPoolExecutor(1) as pool:
        for executor in (None, pool):
            with pytest.raises(errors.InvalidDiceError, match=r"^positions\[2\]: "):
                engine.analyse_many([*ROLLED, MATCH], plies=0, executor=executor)


@pytest.mark.parametrize("turn", [0, 1])
def test_away_is_the_movers_first(turn):
    position = bg.Position().replace(turn=turn, away=(2, 5))
    assert (position.away, position.match_length) == ((2, 5), 5)
    assert position.score[turn] == 3
    assert position.replace(away=(4, 3)).match_length == 5
    assert position.after("13/7 8/7").away == (5, 2)
    assert bg.Position().away is None

    for wrong in (
        {"away": (0, 2)},
        {"away": (2, 4), "match_length": 3},
        {"away": (2, 2), "score": (0, 0)},
    ):
        with pytest.raises(errors.InvalidPositionError, match="away"):
            position.replace(**wrong)


def test_a_seasons_rows_are_those_of_its_csv(tmp_path):
    file = shutil.copy(CLUB, tmp_path)
    season = bg.Engine().review_season([file], tmp_path / "reports", plies=0)
    season.save_csv(tmp_path / "all.csv")
    with open(tmp_path / "all.csv", encoding="utf-8-sig", newline="") as text:
        lines = list(csv.DictReader(text))

    rows = season.rows()
    assert len(rows) == len(lines) > 5
    assert any(row["no_double"] is not None for row in rows)
    for row, line in zip(rows, lines, strict=True):
        assert row.keys() >= line.keys()
        for column in ("opponent", "position_kind", "pips", "away", "match"):
            assert str(row[column]) == line[column]
        assert row["win"] == pytest.approx(float(line["win"]))

        position = bg.Position(row["xgid"])
        order = 1 if row["player"] == position.turn else -1
        assert (row["pips"], row["opponent_pips"]) == position.pips[::order]
        assert (row["away"], row["opponent_away"]) == position.away[::order]
        assert row["position_kind"] == position.kind
