"""A backgammon player's tools for studying one position."""

import pickle

import pytest
from oihan import backgammon as bg

# Two rolls against two: the first player loses if only the second throws a double.
TWO_ROLLS = bg.Position.from_checkers({1: 4}, {1: 4})

ENGINE = bg.Engine()
TOOLS = {
    "roll map": lambda: ENGINE.roll_map(TWO_ROLLS, plies=0, cubeful=False),
    "market losers": lambda: ENGINE.market_losers(TWO_ROLLS, plies=0),
    "cube by score": lambda: ENGINE.cube_by_score(TWO_ROLLS, plies=0, longest=3),
    "take points": lambda: ENGINE.take_points(TWO_ROLLS),
    "effective pips": lambda: bg.effective_pips(TWO_ROLLS),
}


@pytest.mark.parametrize("name", TOOLS)
def test_a_tool_draws_itself_after_a_pickle(name):
    result = TOOLS[name]()
    twin = pickle.loads(pickle.dumps(result))

    assert twin == result
    assert len(str(twin).splitlines()) > 2
    assert "<table" in twin._repr_html_()


def test_the_map_has_each_roll_s_play_and_worth():
    roll_map = TOOLS["roll map"]()

    for roll in roll_map.rolls:
        is_double = roll.dice[0] == roll.dice[1]
        assert roll.play in TWO_ROLLS.legal_plays(roll.dice)
        assert roll.equity == pytest.approx(1 if is_double else 2 / 3, abs=1e-3)
        assert roll.luck == pytest.approx(roll.equity - roll_map.equity)


def test_the_market_is_lost_unless_the_opponent_wins():
    losers = TOOLS["market losers"]()

    assert losers.share == pytest.approx(1 - (5 / 6) * (1 / 6))
    assert sum(loser.ways for loser in losers.sequences) == round(1296 * losers.share)


def test_each_score_has_the_engine_s_verdict():
    for score in TOOLS["cube by score"]().scores:
        points = [3 - score.opponent_away] * 2
        points[TWO_ROLLS.turn] = 3 - score.away
        position = TWO_ROLLS.replace(match_length=3, score=points)

        assert score.verdict == ENGINE.cube(position, plies=0).action


def test_take_points_for_money():
    centred = TOOLS["take points"]().cubes[0]

    assert centred.cube == 1
    assert centred.opponent.dead_take_point == pytest.approx(0.25)
    assert centred.opponent.live_take_point == pytest.approx(0.2)


def test_effective_pips_count_the_rolls():
    count = TOOLS["effective pips"]().mover

    assert count.mean_rolls == pytest.approx(2 - 1 / 6, abs=1e-3)
    assert count.wastage == pytest.approx(count.effective_pips - 4)
