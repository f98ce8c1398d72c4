"""Backgammon match files and their review."""

import pandas as pd
import pytest
from oihan import backgammon as bg

NAME = "<b>&Ann"
COMMENT = "<script>alert(1)"


@pytest.fixture
def match(club):
    text = club.read_text("utf-8")
    return bg.Match(text.replace("Ann", NAME).replace("a quiet move", COMMENT))


@pytest.fixture
def review(match):
    return bg.Engine().review(match, plies=1)


def test_a_match_has_its_games(match):
    assert match.players == (NAME, "José")
    assert match.length == 5
    assert [game.score_before for game in match.games] == [(0, 0), (2, 0), (3, 0)]
    assert [game.winner for game in match.games] == [0, 0, None]
    assert [game.points for game in match.games] == [2, 1, 0]


def test_the_rows_make_a_table(review):
    rows = pd.DataFrame(review.rows())

    assert set(rows.kind) == {"checker", "double", "take"}
    assert set(rows.plies) == {1}
    assert rows.illegal.sum() == 1

    drop = rows[rows.played == "pass"].iloc[0]
    assert (drop.best, drop.grade, drop.player) == ("take", "blunder", 1)


def test_the_rating_follows_from_the_rows(review):
    rows = pd.DataFrame(review.rows())
    own = rows[rows.player == 1]

    expected = 500 * own.loss.sum() / own.counted.sum()
    assert review.players[1].performance_rating == pytest.approx(expected)


def test_names_and_comments_stay_text_in_the_report(review, tmp_path):
    review.save_html(tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")

    assert "Ann" in page
    assert NAME not in page
    assert COMMENT not in page
    assert "<svg" in page
