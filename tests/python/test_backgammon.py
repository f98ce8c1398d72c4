"""Backgammon's engine."""

from dataclasses import fields
from functools import partial
from xml.etree import ElementTree

import oihan
import pytest
from oihan import backgammon as bg

START = bg.Position()
RACE = bg.Position("XGID=-BBBBBAA-A--------aabbbbb-:0:0:1:41:0:0:0:0:10")


@pytest.fixture(scope="module")
def engine():
    return bg.Engine(threads=2)


def test_analysis_ranks_every_play(engine):
    ranking = engine.analyse(START, dice=(3, 1), plies=2)

    assert str(ranking[0].play) == "8/5 6/5"
    assert ranking[0].plies == 2
    assert vars(ranking[0]).keys() == {field.name for field in fields(bg.RankedPlay)}
    assert {ranked.play for ranked in ranking} == set(START.legal_plays((3, 1)))


def test_a_play_is_worth_what_the_opponent_loses(engine):
    best = engine.analyse(START, dice=(3, 1), plies=2, cubeful=False)[0]
    after = START.after(best.play)
    rollout = engine.rollout(after, trials=72, truncate=6)

    assert engine.evaluate(after, 2).equity == pytest.approx(-best.equity, abs=1e-5)
    assert rollout.equity == pytest.approx(-best.equity, abs=0.05)


@pytest.mark.parametrize(
    ("method", "arguments"),
    [
        ("evaluate", {}),
        ("cube", {}),
        ("analyse", {"dice": "43"}),
        ("best_play", {"dice": "43"}),
        ("compare", {"dice": "43", "plays": ["24/20 13/10", "13/6"]}),
    ],
)
def test_progress_gets_each_ply_and_changes_no_answer(engine, method, arguments):
    ask = getattr(engine, method)
    reports = []
    answer = ask(START, plies=2, progress=reports.append, **arguments)

    assert len(reports) == 3
    assert reports[-1] == answer
    assert answer == ask(START, plies=2, **arguments)


def test_a_batch_equals_single_calls(engine):
    positions = [START.after(play) for play in START.legal_plays("66")]
    table = engine.evaluate_many(positions, plies=1)

    assert table.shape == (11, 6)
    for row, position in zip(table, positions, strict=True):
        value = engine.evaluate(position, plies=1)
        assert (row[0], row[5]) == (value.win, value.equity)


def test_an_empty_batch_keeps_its_columns(engine):
    assert engine.evaluate_many([]).shape == (0, 6)


def test_plays_limits_the_analysis(engine):
    plays = ["24/20", bg.Play(START, "8/5 6/5")]
    ranking = engine.analyse(START, dice=(3, 1), plies=3, plays=plays)

    assert [str(ranked.play) for ranked in ranking] == ["8/5 6/5", "24/20"]
    assert [ranked.plies for ranked in ranking] == [3, 3]


@pytest.mark.parametrize(
    "effort", [{"plies": 0}, {"level": "2-ply"}, {"level": "deep"}]
)
def test_every_method_chooses_the_same_play(engine, effort):
    best = engine.analyse(RACE, **effort)[0]

    assert engine.best_play(RACE, **effort) == best.play
    assert engine.analyse_many([RACE], **effort)[0][0] == best


def test_the_deep_level_has_errors_and_ignores_the_threads(engine):
    rolled = START.with_dice((3, 1))
    searched = engine.analyse(rolled, cubeful=False)[0]
    deep = engine.analyse(rolled, level="deep", cubeful=False)

    assert (searched.std_error, searched.trials) == (None, 0)
    assert 0 < deep[0].std_error < 0.02
    assert deep[0].trials > 0
    assert deep == bg.Engine().analyse(rolled, level="deep", cubeful=False)


def test_time_alone_means_the_deep_level(engine):
    stop = oihan.Stop()

    def stop_once_rolled_out(ranking):
        if ranking[0].trials > 0:
            stop.stop()

    analyse = partial(engine.analyse, RACE, time=1000)
    assert analyse(plies=1)[0].trials == 0
    assert analyse(progress=stop_once_rolled_out, stop=stop)[0].trials > 0


def test_an_unavailable_cube_has_no_response(engine):
    crawford = START.replace(match_length=5, score=(4, 2), is_crawford=True)
    decision = engine.cube(crawford, plies=0)

    assert decision.response is None
    assert "take" not in str(decision)


def test_a_ranking_prints_as_a_table(engine):
    ranking = engine.analyse(START, dice=(3, 1), plies=0)
    heading, *rows = str(ranking).splitlines()
    second = ranking[1]

    assert heading.split()[:4] == ["Play", "Level", "Equity", "Loss"]
    assert len(rows) == len(ranking)
    assert rows[1].startswith(str(second.play))
    assert f"{second.equity:+.3f}  {ranking[0].equity - second.equity:.3f}" in rows[1]
    assert (
        len(ElementTree.fromstring(f"<a>{ranking._repr_html_()}</a>")[0])
        == len(rows) + 1
    )


def test_a_blocked_roll_prints_as_such(engine):
    closed_out = bg.Position.from_checkers({"bar": 1}, dict.fromkeys(range(1, 7), 2))
    ranking = engine.analyse(closed_out, dice=(3, 1))

    assert ranking == []
    assert str(ranking) == "There is no legal play."


def test_a_cube_decision_prints_its_three_lines(engine):
    decision = engine.cube(START, plies=0)
    lines = [" ".join(line.split()) for line in str(decision).splitlines()]

    assert lines[1:4] == [
        f"No double {decision.no_double:+.3f}",
        f"Double, take {decision.double_take:+.3f}",
        "Double, pass +1.000",
    ]
    assert "Best: No double, take" in lines
