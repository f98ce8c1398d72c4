"""Levels, records, review and play, for games in Python and compiled ones."""

import io
import pickle
from ast import literal_eval

import pytest
from oihan import errors, games, search


class Heaps:
    """Nim. Its moves and states are tuples, which it writes as Python does."""

    def moves(self, heaps):
        return [(i, n) for i, size in enumerate(heaps) for n in range(1, size + 1)]

    def play(self, heaps, move):
        return tuple(size - move[1] * (i == move[0]) for i, size in enumerate(heaps))

    def outcome(self, heaps):
        return None if any(heaps) else -1

    def parse_position(self, text):
        return literal_eval(text)


class Race:
    """Take up to a die's worth of stones. The last one wins ten points."""

    rolls = range(1, 4)

    def moves(self, stones, roll):
        return range(1, min(stones, roll) + 1)

    def play(self, stones, taken):
        return stones - taken

    def outcome(self, stones):
        return None if stones else -10

    def evaluate(self, stones):
        return 0


@pytest.fixture
def typing(monkeypatch):
    return lambda text: monkeypatch.setattr("sys.stdin", io.StringIO(text))


@pytest.mark.parametrize(
    "record",
    [
        search.Record(Heaps(), (1, 2, 3), [(2, 1), (0, 1)], {"First": "Zoë"}, {1: "}"}),
        search.Record(games.Ur(), games.Ur().start, [1, "0-1", 1], result="0-1"),
    ],
)
def test_a_record_survives_a_file_and_a_pickle(record, tmp_path):
    record.save(tmp_path / "game.pgn")

    assert search.Record.load(record.game, tmp_path / "game.pgn") == record
    assert str(pickle.loads(pickle.dumps(record))) == str(record)


def test_bad_records_are_refused(tmp_path):
    path = tmp_path / "game.pgn"
    path.write_text('[FEN "(1, 2)"]\n1. (0,1) 7', encoding="utf-16")

    with pytest.raises(errors.InvalidFileError, match=r"game\.pgn: line 2: illegal"):
        search.Record.load(Heaps(), path)
    with pytest.raises(errors.InvalidOptionError, match="start"):
        search.Record.parse(Heaps(), "1. (0,1)")
    with pytest.raises(errors.IllegalMoveError):
        str(search.Record(Heaps(), (1,), [(0, 2)]))
    with pytest.raises(errors.GameOverError):
        str(search.Record(Heaps(), (1,), [(0, 1), (0, 1)]))


def test_grades_do_not_depend_on_the_evaluations_units():
    game = games.ConnectFour()
    record = search.Record(game, game.start, list("1474"))

    def losses(unit):
        review = search.review(
            record, depth=2, evaluator=lambda state: unit * game.evaluate(state)
        )
        return [row["loss"] for row in review.rows()]

    assert losses(1)[0] > 0.01
    assert losses(1 / 1024) == pytest.approx(losses(1), abs=0.01)


def test_with_dice_the_loss_is_a_share_of_what_games_are_won_by():
    # Leaving one stone loses for certain, and taking both wins.
    [row] = search.review(search.Record(Race(), 2, [3, 1])).rows()

    assert (row["roll"], row["best"], row["loss"]) == ("3", "2", 1)


def test_the_report_has_the_games_picture():
    class Drawn(Heaps):
        def picture(self, heaps):
            return f"<svg id='stones-{sum(heaps)}'/>"

    page = search.review(search.Record(Drawn(), (1, 2), [(1, 1)])).to_html()
    assert "<svg id='stones-3'/>" in page
    assert "<svg id='stones-2'/>" in page


def test_levels_choose_legal_moves_by_their_seed():
    game = games.Othello()
    chosen = {search.choose(game, game.start, level=1, seed=seed) for seed in range(30)}

    assert chosen == set(game.moves(game.start))
    assert search.choose(Heaps(), (1, 2, 4), level=8) == (2, 1)
    with pytest.raises(errors.InvalidDiceError):
        search.choose(Race(), 5)
    with pytest.raises(errors.InvalidOptionError):
        search.choose(game, game.start, level=11)


def test_a_game_is_played_with_hints_undo_and_saving(typing, capsys, tmp_path):
    path = tmp_path / "game.pgn"
    typing(f"junk\nhint\n(2,2)\nundo\nsave {path}\n(2,1)\n")

    record = search.play(Heaps(), (1, 2, 4), level=7, seed=1)

    said = capsys.readouterr().out
    for wanted in ["illegal move", "Hint: (2,1)", "Blunder", "Taken back"]:
        assert wanted in said
    assert (record.moves[0], len(record.moves)) == ((2, 1), 2)
    assert search.Record.load(record.game, path) == record

    with pytest.raises(FileExistsError):
        search.play(record.game, record, file=path)


def test_play_ends_with_the_game(typing, capsys):
    game = games.ConnectFour()
    typing("4\nnever read\n")

    record = search.play(game, game.parse_position("454545"))

    assert record.result == "1-0"
    assert capsys.readouterr().out.endswith("X wins.\n")


def test_ctrl_c_leaves_the_game_in_its_file(monkeypatch, tmp_path):
    def interrupt(prompt):
        raise KeyboardInterrupt

    monkeypatch.setattr("builtins.input", interrupt)
    with pytest.raises(KeyboardInterrupt):
        search.play(games.Ur(), player=1, file=tmp_path / "ur.pgn")

    assert len(search.Record.load(games.Ur(), tmp_path / "ur.pgn").moves) >= 3


def test_an_evaluators_exception_comes_out(typing):
    def broken(state):
        raise ZeroDivisionError

    typing("")
    record = search.Record(Heaps(), (3, 4, 5), [(0, 1)])
    with pytest.raises(ZeroDivisionError):
        search.review(record, evaluator=broken)
    with pytest.raises(ZeroDivisionError):
        search.play(record.game, record, evaluator=broken)
