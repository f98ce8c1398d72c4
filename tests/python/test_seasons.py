"""Reviewing a folder of matches."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial

import oihan
import pandas as pd
import pytest
from oihan import backgammon as bg


@pytest.fixture
def review_season(club, tmp_path):
    """Reviews two matches of José's, and a file that is no match."""
    matches = tmp_path / "matches"
    matches.mkdir()
    text = club.read_text("utf-8")
    (matches / "first.mat").write_text(text, "utf-8")
    second = text.replace("Ann", "Bea").replace("65: 24/13", "65: 13/2")
    (matches / "second.mat").write_text(second, "utf-8")
    (matches / "notes.txt").write_text("Remember the clock.")

    return partial(bg.Engine().review_season, matches, tmp_path / "reports", plies=0)


def test_a_season_adds_its_matches_up(review_season, tmp_path):
    season = review_season()
    reviews = [bg.Engine().review(file, plies=0) for file in season.files]
    each = [review.players[1] for review in reviews]
    both = season.players["José"].overall

    assert list(season.players) == ["José", "Ann", "Bea"]
    assert both.decisions == sum(one.decisions for one in each)
    assert both.loss == pytest.approx(
        sum(one.checker_loss + one.cube_loss for one in each)
    )
    assert list(season.failures) == [str(tmp_path / "matches/notes.txt")]
    assert season.repeats == []
    assert (tmp_path / "reports/index.html").exists()

    season.save_csv(tmp_path / "rows.csv")
    rows = pd.read_csv(tmp_path / "rows.csv")
    assert len(rows) == sum(len(review.rows()) for review in reviews)


def test_a_match_counts_once(review_season, club, tmp_path):
    before = review_season()
    export = tmp_path / "matches/third.sgf"
    bg.read_match(club).save(export)
    after = review_season()

    assert after.repeats == [str(export)]
    assert after.players == before.players


class Constant:
    """An evaluator whose code says nothing of its answers."""

    def __init__(self, win):
        self.win = win

    def __call__(self, boards):
        return [[self.win, 0, 0, 0, 0]] * len(boards)


@pytest.mark.parametrize("has_executor", [False, True])
def test_an_unnamed_evaluator_gets_no_stored_analysis(club, tmp_path, has_executor):
    def loss(win, folder):
        engine = bg.Engine(evaluator=Constant(win))
        with ThreadPoolExecutor(1) as pool:
            executor = pool if has_executor else None
            season = engine.review_season(club, tmp_path / folder, 0, executor=executor)

        assert season.analysed == (0 if has_executor else 1)
        return season.players["José"].overall.loss

    assert loss(0.9, "shared") != loss(0.5, "shared") == loss(0.5, "own")


def test_a_named_evaluator_gets_its_own_analyses_back(club, tmp_path):
    def analysed(name):
        engine = bg.Engine(evaluator=Constant(0.5), evaluator_name=name)
        return engine.review_season(club, tmp_path / "reports", plies=0).analysed

    assert [analysed(name) for name in ["a", "b", "a"]] == [1, 1, 0]


def test_unchanged_matches_are_not_analysed_again(review_season):
    first = review_season()
    again = review_season()

    assert first.analysed > 0
    assert again.analysed == 0
    assert again.players == first.players


def test_a_stopped_season_is_none(review_season):
    stop = oihan.Stop()
    stop.stop()
    assert review_season(stop=stop) is None


def test_an_executor_does_the_analysis(review_season):
    reports = []
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        season = review_season(
            executor=pool, progress=lambda *counts: reports.append(counts)
        )

    assert reports == [(1, 3), (2, 3), (3, 3)]
    assert season.analysed == 0
    assert (len(season.files), len(season.failures)) == (2, 1)


def test_no_export_replaces_a_record(review_season, club, tmp_path):
    season = review_season()
    review = bg.Engine().review(club, plies=0)
    record = tmp_path / "another.mat"
    record.write_bytes(club.read_bytes())

    saves = [review.save_html, review.save_csv, review.save_cards]
    for save in [*saves, season.save_csv, season.save_cards]:
        with pytest.raises(ValueError, match="would replace a recorded game"):
            save(record)

    assert record.read_bytes() == club.read_bytes()


def test_cards_for_an_unknown_player_are_refused(review_season, club, tmp_path):
    for reviewed in [review_season(), bg.Engine().review(club, plies=0)]:
        with pytest.raises(ValueError, match="no player is called Jose"):
            reviewed.save_cards(tmp_path / "cards.txt", player="Jose")


def test_a_season_needs_a_match(tmp_path):
    engine = bg.Engine()

    with pytest.raises(FileNotFoundError):
        engine.review_season(tmp_path / "misspelt", tmp_path / "reports")
    with pytest.raises(ValueError, match="at least one match"):
        engine.review_season([], tmp_path / "reports")


@pytest.mark.parametrize("loss", [-0.08, float("nan")])
def test_cards_need_a_real_loss(review_season, tmp_path, loss):
    with pytest.raises(ValueError, match="min_loss"):
        review_season().save_cards(tmp_path / "cards.txt", min_loss=loss)
