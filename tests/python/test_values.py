"""Every answer can be compared, hashed and pickled."""

import pickle

import pytest
from oihan import arena, baso
from oihan import backgammon as bg

POSITION = bg.Position("XGID=-aBa--D-CB--cB---d-cB-ba--:1:1:-1:52:2:4:0:7:10")

# Each makes a value, given a match file.
VALUES = {
    "Position": lambda _: POSITION,
    "Play": lambda _: POSITION.legal_plays()[0],
    "Evaluation": lambda _: bg.Engine().evaluate(POSITION),
    "Estimate": lambda _: bg.Engine().rollout(POSITION, trials=2).estimates[0],
    "RankedPlay": lambda _: bg.Engine().analyse(POSITION, plies=0)[0],
    "CubeDecision": lambda _: bg.Engine().cube(POSITION, plies=0),
    "Rollout": lambda _: bg.Engine().rollout_plays(POSITION, 2, trials=4),
    "MatchEquityTable": lambda _: bg.MatchEquityTable.load(),
    "Match": bg.read_match,
    "Game": lambda club: bg.read_match(club).games[0],
    "Review": lambda club: bg.Engine().review(bg.read_match(club), plies=0),
    "Move": lambda _: baso.Move("e4e5w"),
    "Variant": lambda _: baso.Variant(steps={"B": 2}),
    "Weights": lambda _: baso.Weights.untrained("usual B=2"),
    "Line": lambda _: baso.Engine().analyse(baso.Board(), depth=2)[0],
    "Results": lambda _: arena.run(
        arena.Backgammon(), ["oihan:plies=0", "random"], games=6
    ),
}


@pytest.mark.parametrize("name", VALUES)
def test_a_value_equals_its_pickle(name, club):
    value = VALUES[name](club)
    data = pickle.dumps(value)
    twin = pickle.loads(data)

    assert type(value).__name__ == name
    assert twin == value
    assert hash(twin) == hash(value)

    # A private module's name in a pickle would stop the module from ever moving.
    assert b"._" not in data


def test_results_keep_their_statistics_in_a_pickle(club):
    results = VALUES["Results"](club)
    twin = pickle.loads(pickle.dumps(results))

    assert twin.matchups == results.matchups
    assert twin.ratings == results.ratings
    assert twin.games == results.games


def test_a_pickled_engine_keeps_its_match_equity_table():
    usual = bg.MatchEquityTable.load()
    halved = [chance / 2 for chance in usual.post_crawford[1:]]
    table = bg.MatchEquityTable(usual.pre_crawford, [0.5, *halved])
    engine = bg.Engine(match_equity_table=table)
    after_crawford = "XGID=-b----E-C---eE---c-e----B-:0:0:1:00:6:3:0:7:10"

    answer = pickle.loads(pickle.dumps(engine)).evaluate(after_crawford)
    assert answer == engine.evaluate(after_crawford)
    assert answer != bg.Engine().evaluate(after_crawford)
