"""Players written in Python, results files, exports and suites."""

import pytest
from oihan import arena, baso, errors
from oihan import backgammon as bg


def first_move(board):
    return board.legal_moves[0]


def cautious(position):
    if position.dice:
        return position.legal_plays()[0]
    return "take" if position.is_doubled else "roll"


def reckless(position):
    if position.dice:
        return "24/20"
    return "pass" if position.is_doubled else "double"


@pytest.mark.parametrize(
    ("game", "player"),
    [(arena.BasoXake(), first_move), (arena.Backgammon(length=3), cautious)],
)
def test_callables_play_and_forfeit(game, player):
    broken = arena.Player("broken", lambda _: 1 / 0)
    results = arena.run(game, [player, "random", broken], games=4, schedule="gauntlet")
    against_random, against_broken = results.matchups

    assert against_random.players == (player.__name__, "random")
    assert against_random.forfeits == (0, 0)
    assert against_broken.forfeits == (0, 4)
    assert against_broken.elo.mean == float("inf")
    assert "ZeroDivisionError" in str(results)


def test_progress_ends_with_the_final_standings():
    reports = []
    players = [first_move, "random"]
    results = arena.run(arena.BasoXake(), players, games=4, progress=reports.append)

    assert reports[-1].games == 4
    assert reports[-1].matchups == results.matchups


def test_repeated_games_are_no_evidence():
    game = arena.BasoXake(nodes=50, random_plies=0)
    players = ["oihan", "oihan:eval=handmade"]
    results = arena.run(
        game, players, games=200, sprt=arena.Sprt(0, 5, normalised=True)
    )

    assert results.matchups[0].repeated_pairs > 0
    assert results.sprt.accepted is None
    assert results.sprt.exhausted


def test_adjudicated_games_become_records(tmp_path):
    game = arena.BasoXake(random_plies=2, adjudication="max_plies=6")
    results = arena.run(game, [first_move, "random"], games=2)
    records = results.to_records()

    assert [record.tags["White"] for record in records] == list(results.players)
    assert [record.result for record in records] == ["1/2-1/2"] * 2
    assert [record.board for record in records] == [
        game.board for game in results.games
    ]
    assert results.matchups[0].normalised_elo.mean == 0

    [path] = results.save_games(tmp_path / "games.pgn")
    assert baso.read_games(path) == records


def test_backgammon_games_become_matches(tmp_path):
    game = arena.Backgammon(length=3, luck_adjusted=False)
    results = arena.run(game, [cautious, "random"], games=2)
    matches = results.to_matches()

    for match, played in zip(matches, results.games, strict=True):
        winner = played.players[0 if played.score == 1 else 1]
        assert match.players[match.winner] == results.players[winner]

    paths = results.save_games(tmp_path / "games.sgf")
    assert [bg.read_match(path) for path in paths] == matches
    with pytest.raises(errors.InvalidOptionError, match="Baso Xake"):
        _ = results.games[0].board


@pytest.fixture
def suite(tmp_path):
    """One checker play, where all but the best lose 0.2, and one cube decision."""
    start = bg.Position()
    losses = [
        f"{start.after(play).position_id}={0 if str(play) == '8/5 6/5' else 0.2}"
        for play in start.legal_plays("31")
    ]
    rows = [
        [start.position_id, "31", " ".join(losses)],
        [start.xgid, "0.1", "-0.2", "1", "No double, take"],
    ]

    path = tmp_path / "suite.tsv"
    path.write_text("".join("\t".join(row) + "\n" for row in rows))
    return path


def test_the_engine_loses_nothing_on_an_easy_suite(suite):
    assert arena.score_suite(suite, "oihan:plies=0").loss.mean == 0


def test_a_suite_adds_up_a_callable_s_mistakes(suite):
    wrong_play = 0.2
    wrong_double = 0.3
    wrong_pass = 1.2

    expected = (wrong_play + wrong_double + wrong_pass) / 2
    assert arena.score_suite(suite, reckless).loss.mean == pytest.approx(expected)
