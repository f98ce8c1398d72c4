"""Backgammon match files and their review."""

import csv
import pickle

import pandas as pd
import pytest
from oihan import backgammon as bg
from oihan import errors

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


def test_a_game_can_start_from_a_set_position():
    match = bg.Match("""
        5 point match
        Game 1
        Left : 0                        Right : 0
        ; Set Pos=-A--------------------bb--/0
        1) 21: 1/off
           Wins 1 point
    """)
    [game] = match.games

    assert game.turns[0].position.pips == (1, 10)
    assert (game.winner, game.ending) == (0, "borne off")


def test_redoubles_survive_conversion():
    match = bg.Match("""
 0 point match
 Game 1
 Left : 0                              Right : 0
  1) 12: 8/7 6/4                       Doubles => 2
  2) Beavers => 4                      Beavers => 8
  3)                                   65: 24/18 18/13
                                       Wins 8 points
    """)

    for text in (match.to_mat(), match.to_sgf()):
        [game] = bg.Match(text).games
        actions = [turn.action for turn in game.turns]
        assert actions == ["play", "double", "beaver", "raccoon", "play"]
        assert game.position.cube_value == 8


def test_sgf_is_read_in_the_encoding_that_it_names(match, tmp_path):
    text = match.to_sgf().replace("CA[UTF-8]", "CA[KOI8-R]").replace("José", "Я")
    path = tmp_path / "match.sgf"
    path.write_bytes(text.encode("koi8-r"))

    again = pickle.loads(pickle.dumps(bg.read_match(path)))
    assert again.players == (NAME, "Я")


def test_an_error_names_the_file(tmp_path):
    path = tmp_path / "damaged.xg"
    path.write_bytes(b"RGMH" + bytes(100))

    with pytest.raises(errors.InvalidFileError, match="damaged.xg"):
        bg.read_match(path)


def test_text_is_not_saved_as_xg(match, tmp_path):
    with pytest.raises(errors.InvalidFileError):
        match.save(tmp_path / "match.xg")
    assert list(tmp_path.iterdir()) == []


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


def test_a_review_takes_a_path(club):
    engine = bg.Engine()
    expected = engine.review(bg.read_match(club), plies=0)

    assert (
        engine.review(club, plies=0) == engine.review(str(club), level="0") == expected
    )


def test_only_errors_get_the_second_pass():
    match = bg.Match(
        "5 point match\nGame 1\nAnn : 0   Bob : 0\n1) 31: 6/2    61: 13/7 8/7"
    )
    rows = bg.Engine().review(match).rows()

    levels = {row["played"]: row["level"] for row in rows if row["kind"] == "checker"}
    assert levels == {"6/2": "deep", "13/7 8/7": "2-ply"}


def test_decisions_have_the_candidates_that_rows_leave_out(review):
    row = review.rows()[0]
    decision = review.decisions()[0]

    assert not any(isinstance(value, list | dict) for value in row.values())
    assert decision["candidates"][0]["choice"] == row["best"]


def test_the_rating_splits_into_checker_play_and_cube(review):
    own = review.players[1]
    cube_decisions = own.double_decisions + own.take_decisions

    assert own.checker_decisions + cube_decisions == own.decisions
    assert own.cube_rating == pytest.approx(500 * own.cube_loss / cube_decisions)


def test_a_pickled_review_can_be_exported(club, tmp_path):
    review = pickle.loads(pickle.dumps(bg.Engine().review(club, plies=0)))
    review.save_csv(tmp_path / "rows.csv")
    review.save_cards(tmp_path / "cards.txt", player="José", min_loss=0.08)

    with (tmp_path / "rows.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == len(review.rows())
    assert {row["file"] for row in rows} == {str(club)}

    with (tmp_path / "cards.txt").open(encoding="utf-8") as file:
        lines = csv.reader(file, delimiter="\t")
        cards = [line for line in lines if not line[0].startswith("#")]
    assert len(cards) == review.players[1].blunders
