"""A wrong value is a `ValueError`, and a wrong type a `TypeError`; never a guess."""

import errno

import pytest
from oihan import arena, baso, errors
from oihan import backgammon as bg

# Each call is written as text, which also names its test. It may use these names.
NAMES = {
    "arena": arena,
    "baso": baso,
    "bg": bg,
    "START": bg.Position(),
    "TWO_WAYS": bg.Position("-b----E-C---dE---cada---B-:0:0:1:64:0:0:0:0:10"),
    "ENGINE": bg.Engine(),
    "BOARD": baso.Board(),
    "BASO_ENGINE": baso.Engine(),
    "PLAYERS": ["random", "random"],
    "HUGE": 10**400,
}


def calls(table):
    cases = [(call, error) for error, texts in table.items() for call in texts]
    return pytest.mark.parametrize(("call", "error"), cases)


@calls(
    {
        errors.InvalidPositionError: [
            "baso.Board('8/8 w')",
            "bg.Position('nonsense')",
            "bg.Position.find_all('no position here')",
            "bg.Position.from_checkers({6: 16}, {6: 1})",
            "bg.Position.from_checkers({6: 1}, {19: 1})",
            "bg.Position.from_checkers({26: 1}, {6: 1})",
            "bg.Position.from_checkers([1] * 5, {6: 1})",
            "bg.Position.from_checkers([3, 1] + [0] * 24, {6: 1})",
            "START.replace(turn=2)",
            "START.replace(score=(1, 2, 3))",
            "START.replace(match_length=3, score=(4, 0))",
            "START.replace(cube_value=3, cube_owner=0)",
        ],
        errors.InvalidMoveError: ["baso.Board().push('e2')", "START.after('up')"],
        errors.IllegalMoveError: ["baso.Board().push('e2e4')", "baso.Board().pop()"],
        errors.AmbiguousMoveError: ["TWO_WAYS.after('24/14')"],
        errors.GameOverError: ["BASO_ENGINE.analyse('8/8/8/8/8/8/8/P7 w')"],
        errors.InvalidDiceError: [
            "START.legal_plays((7, -1))",
            "START.legal_plays((HUGE, 1))",
            "ENGINE.analyse(START)",
        ],
        errors.InvalidFileError: ["bg.Engine(weights=b'junk')", "bg.Match('junk')"],
        errors.InvalidOptionError: [
            "BOARD.perft(-1)",
            "START.replace(match_length=HUGE)",
            "baso.Engine(evaluation='handmade', evaluator=len)",
            "baso.Engine(evaluator=lambda _: float('nan')).evaluate(BOARD)",
            "baso.Board(repetitions=HUGE)",
            "baso.Engine(threads=HUGE)",
            "baso.Engine(table_mb=10**6)",
            "baso.Engine(evaluation='magic')",
            "BASO_ENGINE.analyse(BOARD, time=float('nan'))",
            "BASO_ENGINE.analyse(BOARD, time=HUGE)",
            "BASO_ENGINE.play(BOARD, clock=1, increment=HUGE)",
            "BASO_ENGINE.play(BOARD, level=11)",
            "str(baso.Record(BOARD, comments={HUGE: 'late'}))",
            "str(baso.Record(BOARD, comments={1: 'late'}))",
            "str(baso.Record(BOARD, result='2-0'))",
            "bg.Engine(match_equity_table=bg.MatchEquityTable([[HUGE]], [0.5]))",
            "ENGINE.evaluate(START, plies=9)",
            "ENGINE.evaluate(START, level='bottomless')",
            "ENGINE.evaluate(START, plies=1, level='deep')",
            "ENGINE.evaluate(START, time=-1)",
            "bg.Engine(weights=b'', evaluator=len)",
            "ENGINE.rollout(START, drop_hopeless=3, executor=object())",
            "ENGINE.rollout(START, trials=0)",
            "ENGINE.rollout(START, target_error=HUGE)",
            "ENGINE.rollout_plays(START, -1, dice='31')",
            "ENGINE.rollout_plays(START, HUGE, dice='31')",
            "arena.run(arena.BasoXake(), ['random'])",
            "arena.run(arena.BasoXake(time=1, nodes=1), PLAYERS)",
            "arena.run(arena.BasoXake(), PLAYERS, games=HUGE)",
            "arena.run(arena.BasoXake(), PLAYERS, schedule='swiss')",
            "arena.run(arena.BasoXake(), PLAYERS, sprt=arena.Sprt(0, HUGE))",
            "arena.run(arena.BasoXake(adjudication='soon'), PLAYERS)",
            "arena.run(arena.Backgammon(length=HUGE), PLAYERS)",
        ],
    }
)
def test_a_wrong_value_is_refused(call, error):
    with pytest.raises(error) as raised:
        eval(call, NAMES)
    assert isinstance(raised.value, ValueError)


@pytest.mark.parametrize(
    ("call", "named"),
    [
        ("arena.run(arena.BasoXake, PLAYERS)", "the class BasoXake itself"),
        ("arena.run(arena.Backgammon, PLAYERS)", "the class Backgammon itself"),
        ("arena.run('baso', PLAYERS)", "game"),
        ("arena.run(arena.BasoXake(), 'random')", "players"),
        ("arena.run(arena.BasoXake(), ['random', None])", "player"),
        ("arena.run(arena.BasoXake(), ['random', arena.Player('a', 1)])", "player"),
        ("arena.run(arena.BasoXake(openings=[None]), PLAYERS)", "board"),
        ("arena.run(arena.BasoXake(), PLAYERS, sprt=(0, 5))", "sprt"),
        ("arena.run(arena.Backgammon(cube='no'), PLAYERS)", "bool"),
        ("ENGINE.evaluate(None)", "position"),
        ("ENGINE.evaluate(BOARD)", "position"),
        ("ENGINE.evaluate(START, plies=1.5)", "integer"),
        ("ENGINE.evaluate(START, progress=1)", "progress"),
        ("ENGINE.evaluate(START, stop=True)", "Stop"),
        ("ENGINE.evaluate_many([START, None])", "position"),
        ("ENGINE.evaluate_many(START)", "positions"),
        ("ENGINE.evaluate_many(START.xgid)", "positions"),
        ("ENGINE.compare(START, '8/5 6/5', dice='31')", "plays"),
        ("ENGINE.rollout(None)", "position"),
        ("ENGINE.rollout_plays(START, True, dice='31')", "plays"),
        ("ENGINE.rollout(START, trails=10)", "trails"),
        ("ENGINE.rollout(START, executor=4)", "executor"),
        ("ENGINE.rollout(START, 1).merge(None)", "Rollout"),
        ("ENGINE.review(None)", "match"),
        ("START.after(None)", "play"),
        ("START.replace(score='2-4')", "score"),
        ("baso.Engine(evaluator=3)", "evaluator"),
        ("baso.Engine(evaluator=str).analyse(BOARD, depth=2)", "evaluator's answer"),
        ("BASO_ENGINE.evaluate(None)", "board"),
        ("BASO_ENGINE.analyse(START)", "board"),
        ("BASO_ENGINE.review(None)", "game"),
        ("baso.Board().push(None)", "move"),
        ("baso.write_games('unwritten.pgn', [None])", "game"),
    ],
)
def test_a_wrong_type_is_refused(call, named):
    with pytest.raises(TypeError, match=named):
        eval(call, NAMES)


@pytest.mark.parametrize(
    "call",
    [
        "bg.read_match(path)",
        "bg.read_match(club).save(path)",
        "bg.read_positions(path)",
        "bg.Engine(weights=path)",
        "bg.Rollout.load(path)",
        "ENGINE.rollout(START, file=path)",
        "bg.MatchEquityTable.load(path)",
        "baso.read_games(path)",
        "baso.write_games(path, [BOARD])",
        "baso.Engine(weights=path)",
        "arena.Results.load(path)",
        "arena.score_suite(path)",
        "arena.run(arena.BasoXake(openings=path), PLAYERS)",
        "arena.run(arena.BasoXake(), PLAYERS, results=path)",
    ],
)
def test_a_missing_file_is_the_usual_os_error(call, club, tmp_path):
    path = tmp_path / "no-such-folder" / "file"
    with pytest.raises(FileNotFoundError) as raised:
        eval(call, NAMES, {"path": path, "club": club})

    assert raised.value.errno == errno.ENOENT
    assert raised.value.filename == str(path)
