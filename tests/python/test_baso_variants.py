"""Baso Xake on other boards."""

import pickle
from xml.etree import ElementTree

import oihan
import pytest
from oihan import arena, baso
from oihan.errors import InvalidPositionError, InvalidVariantError

SMALL = baso.Variant("rwbwr/ppppp/5/5/PPPPP/RWBWR w", steps={"B": 2})
LARGEST = "srwwbbbwwrs/ppppppppppp/11/11/11/11/11/11/11/PPPPPPPPPPP/SRWWBBBWWRS w"


def test_powers_are_given_by_letter_or_by_name():
    by_letter = baso.Variant(steps={"B": 2}, captures={"S": "SPB"})
    by_name = baso.Variant(
        steps={"bear": 2}, captures={"squirrel": ["bear", "pawn", "squirrel"]}
    )

    assert by_letter == by_name == baso.Variant("usual B=2 S=SPB")
    assert by_letter.steps == {"P": 1, "S": 4, "R": 3, "W": 2, "B": 2}
    assert by_letter.captures["S"] == "PSB"
    assert by_letter.name == "bear-hunt"
    assert SMALL.name is None


def test_the_recommended_variant_has_a_trained_network():
    board = baso.Board(variant="bear-hunt")
    untrained = baso.Engine(weights=baso.Weights.untrained("bear-hunt"))
    guessed = untrained.analyse(board, depth=4, multipv=8)

    assert baso.Engine().analyse(board, depth=4, multipv=8) != guessed


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ({"fen": "ppp/3/3/PPP w"}, "4 to 11"),
        ({"fen": "bb2/4/4/PP2 w"}, "Black has no pawn"),
        ({"fen": "unusual"}, "neither a starting FEN nor"),
        ({"steps": {"B": 0}}, "steps"),
        ({"steps": {"K": 2}}, "K"),
        ({"captures": {"S": "SPQ"}}, "Q"),
    ],
)
def test_an_impossible_variant_is_refused_with_the_reason(arguments, reason):
    with pytest.raises(InvalidVariantError, match=reason):
        baso.Variant(**arguments)


def test_a_position_must_fit_its_variant():
    with pytest.raises(InvalidPositionError):
        baso.Board(baso.Board().fen, variant=SMALL)


def test_a_board_keeps_its_variant_in_its_repr_and_its_pickle():
    board = baso.Board(variant=LARGEST, moves="k2k3 k10k9")

    assert eval(repr(board), vars(baso)) == board
    assert pickle.loads(pickle.dumps(board)) == board
    assert board.variant.height == 11
    assert board.pieces["k9"] == "p"
    assert ElementTree.fromstring(board.svg()).tag.endswith("svg")


def test_one_engine_analyses_one_variant_after_another():
    engine = baso.Engine()
    for variant in [SMALL, "usual", LARGEST, SMALL]:
        board = baso.Board(variant=variant)
        [line] = engine.analyse(board, nodes=2000)
        assert line.move in board.legal_moves


def test_a_faster_bear_wins_sooner():
    fen = "p7/8/B7/8/8/8/8/7P w"
    engine = baso.Engine()

    assert engine.prove(baso.Board(fen, variant="usual B=2"), 1).win
    assert not engine.prove(baso.Board(fen), 1).win


def test_learnt_weights_repeat_and_go_through_a_file(tmp_path):
    weights = baso.learn(SMALL, games=8, seed=3)
    weights.save(tmp_path / "small.bin")

    assert weights != baso.Weights.untrained(SMALL)
    assert weights == baso.learn(SMALL, games=8, seed=3, threads=2)
    assert weights == baso.Weights(tmp_path / "small.bin")
    assert weights.variant == SMALL

    board = baso.Board(variant=SMALL, moves="a2a3")
    twin = pickle.loads(pickle.dumps(baso.Engine(weights=weights)))
    from_file = baso.Engine(weights=tmp_path / "small.bin")
    assert twin.evaluate(board) == from_file.evaluate(board)


def test_weights_are_refused_for_another_variant():
    weights = baso.Weights.untrained(SMALL)

    with pytest.raises(ValueError, match="made for"):
        baso.Engine(weights=weights).analyse(baso.Board(), depth=1)
    with pytest.raises(ValueError, match="made for"):
        baso.learn("usual", games=1, start=weights)


def test_saved_weights_replace_weights_but_no_game(tmp_path):
    path = tmp_path / "file"
    baso.Weights.untrained("usual").save(path)
    baso.Weights.untrained(SMALL).save(path)
    assert baso.Weights(path).variant == SMALL

    game = baso.Board(moves="e2e3")
    with pytest.raises(FileExistsError, match="would replace weights"):
        baso.write_games(path, [game])

    baso.write_games(tmp_path / "game.pgn", [game])
    with pytest.raises(ValueError, match="would replace a recorded game"):
        baso.Weights(path).save(tmp_path / "game.pgn")


def test_learning_can_be_stopped():
    stop = oihan.Stop()
    weights = baso.learn(SMALL, time=3600, progress=lambda *_: stop.stop(), stop=stop)
    assert weights.variant == SMALL


def test_arena_games_become_records_that_can_be_reviewed(tmp_path):
    game = arena.BasoXake(variant=SMALL, nodes=300)
    results = arena.run(game, ["oihan", "random"], games=4)
    assert results.matchups[0].wins == 4
    assert results.games[0].board.variant == SMALL

    results.save_games(tmp_path / "games.pgn")
    record = baso.read_games(tmp_path / "games.pgn")[0]
    assert record.board == results.games[0].board

    review = baso.Engine().review(record, nodes=200)
    assert len(review.rows()) == len(record.board.moves)


def test_the_arenas_openings_are_read_in_its_variant():
    opening = "rwbwr/1pppp/p4/P4/1PPPP/RWBWR w 2 2"
    game = arena.BasoXake(variant=SMALL, nodes=100, openings=[opening])
    results = arena.run(game, ["oihan", "random"], games=2)

    assert results.games[0].board.start_fen == opening
