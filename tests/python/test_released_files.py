"""What users stored with a release still opens whole. See tests/released/README.md."""

import json
import pickle
import re
import shutil
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

import pytest
import runs
from contents import answers, describe
from oihan import arena, baso, errors, games, search
from oihan import backgammon as bg

# Without fused multiply-add, a backgammon network differs in the fourth decimal.
NETWORK_TOLERANCE = 2e-3
# Statistics are worked out again on loading, perhaps by another method.
ARITHMETIC_TOLERANCE = 1e-4

# Figures that 0.1.0 worked out wrongly for few or lopsided games. They are not stored.
CORRECTED = re.compile(r"^0\.1\.0.*\.(los|llr|(points|luck_adjusted)\.(low|high))$")


@dataclass(frozen=True)
class Frozen:
    """A file that a release wrote, and what that release read in it."""

    release: Path
    name: str
    expected: object

    @property
    def path(self):
        return self.release / self.name

    def assert_read_as(self, found, tolerance=ARITHMETIC_TOLERANCE):
        assert_holds(found, self.expected, tolerance, place=self.release.name)


def frozen_files(release):
    expected = json.loads((release / "expected.json").read_text())
    return [Frozen(release, name, contents) for name, contents in expected.items()]


FROZEN = [file for release in runs.RELEASES for file in frozen_files(release)]


def each_frozen(pattern, at_least=1):
    """Runs a test on the files of every release whose names match."""
    files = [file for file in FROZEN if fnmatch(file.name, pattern)]
    assert len(files) >= at_least, pattern
    names = [f"{file.release.name}/{file.name}" for file in files]
    return pytest.mark.parametrize("frozen", files, ids=names)


@pytest.fixture(autouse=True)
def in_a_copy(frozen, tmp_path, monkeypatch):
    """Runs where results files can grow, beside the weights that they name."""
    for pattern in ("*-weights.bin", "*.jsonl", "*.table", "*.solve"):
        for path in frozen.release.glob(pattern):
            shutil.copy(path, tmp_path)
    monkeypatch.chdir(tmp_path)


def assert_holds(found, expected, tolerance, place):
    """Everything expected must be found. Objects may have gained attributes."""
    if isinstance(expected, dict):
        assert expected.keys() <= found.keys(), place
        for key, item in expected.items():
            assert_holds(found[key], item, tolerance, f"{place}.{key}")
    elif isinstance(expected, list):
        assert len(found) == len(expected), place
        for index, item in enumerate(expected):
            assert_holds(found[index], item, tolerance, f"{place}[{index}]")
    elif CORRECTED.search(place):
        assert isinstance(found, float), place
    elif isinstance(expected, float):
        assert found == pytest.approx(expected, rel=tolerance, abs=tolerance), place
    else:
        assert found == expected, place


def unpickle(path):
    return pickle.loads(path.read_bytes())


# For each weights file: its engine, its variant, and a pickled engine that has it.
WEIGHTS = {
    "backgammon-weights.bin": (bg.Engine, None, "backgammon.Engine-weights.pickle"),
    "baso-weights.bin": (baso.Engine, None, "baso.Engine-weights.pickle"),
    "variant-weights.bin": (baso.Engine, runs.VARIANT, "baso.Engine-variant.pickle"),
}


@each_frozen("*-weights.bin")
def test_weights_give_the_same_answers(frozen):
    kind, variant, pickled = WEIGHTS[frozen.name]
    from_file = kind(weights=frozen.name)
    from_pickle = unpickle(frozen.release / "pickles" / pickled)

    frozen.assert_read_as(answers(from_file, variant), NETWORK_TOLERANCE)
    frozen.assert_read_as(answers(from_pickle, variant), NETWORK_TOLERANCE)


@each_frozen("*.Engine.pickle")
def test_a_pickled_engine_keeps_to_the_built_in_network(frozen):
    engine = unpickle(frozen.path)
    assert answers(engine) == answers(type(engine)())


@each_frozen("*.Engine-handmade.pickle")
def test_a_pickled_engine_keeps_the_hand_made_evaluation(frozen):
    engine = unpickle(frozen.path)
    assert answers(engine) == answers(baso.Engine(evaluation="handmade"))


@each_frozen("*.pickle")
def test_a_pickle_opens_whole(frozen):
    value = unpickle(frozen.path)
    frozen.assert_read_as(describe(value))

    # A field added since must have a value in old pickles too, or these fail.
    assert repr(value)
    assert describe(pickle.loads(pickle.dumps(value))) == describe(value)


@each_frozen("pickles/errors.*", at_least=10)
def test_a_pickled_exception_is_still_caught_as_before(frozen):
    exception = unpickle(frozen.path)

    assert isinstance(exception, errors.OihanError)
    assert isinstance(exception, ValueError)


@each_frozen("*.rollout")
def test_a_rollout_opens_whole(frozen):
    rollout = bg.Rollout(frozen.path.read_bytes())

    frozen.assert_read_as(describe(rollout))
    assert bg.Rollout(rollout.to_bytes()) == rollout


@each_frozen("*.rollout")
def test_a_rollout_can_be_extended(frozen):
    subject = frozen.path.stem
    stored = bg.Rollout(frozen.path.read_bytes())
    further = runs.roll_out(subject, first_trial=runs.TRIALS)
    whole = stored.merge(further)

    def total_equity(rollout):
        return sum(estimate.equity for estimate in rollout.estimates)

    assert whole.trials == 2 * runs.TRIALS
    mean = (total_equity(stored) + total_equity(further)) / 2
    assert total_equity(whole) == pytest.approx(mean)

    # It also remembers which trials it has.
    with pytest.raises(errors.InvalidOptionError):
        stored.merge(runs.roll_out(subject))


@each_frozen("*.jsonl")
def test_a_results_file_opens_whole(frozen):
    frozen.assert_read_as(describe(arena.Results.load(frozen.name)))


@each_frozen("*.jsonl")
def test_a_results_file_resumes(frozen):
    tournament = runs.TOURNAMENTS[frozen.path.stem]
    stored = arena.Results.load(frozen.name).games
    arena.run(**tournament, games=2 * runs.GAMES, results=frozen.name)
    games = arena.Results.load(frozen.name).games

    # Games record their times, so one that was played again would differ.
    assert len(games) == 2 * len(stored)
    assert set(stored) <= set(games)


@each_frozen("baso-nodes.jsonl")
@pytest.mark.parametrize(
    "change",
    [
        {"seed": 6},
        {"game": arena.BasoXake(nodes=101)},
        {"game": arena.BasoXake(nodes=100, random_plies=6)},
        {"schedule": "ladder"},
    ],
)
def test_a_results_file_refuses_other_settings(frozen, change):
    tournament = runs.TOURNAMENTS["baso-nodes"] | change
    with pytest.raises(errors.InvalidFileError):
        arena.run(**tournament, games=runs.GAMES, results=frozen.name)

    assert Path(frozen.name).read_bytes() == frozen.path.read_bytes()


@each_frozen("baso-records.txt")
def test_baso_records_open_whole(frozen):
    frozen.assert_read_as(describe(baso.read_games(frozen.path)))


@each_frozen("*.model")
def test_a_model_gives_the_same_answer_and_learns_on(frozen):
    frozen.assert_read_as(runs.model_answer(frozen.path))

    shutil.copy(frozen.path, frozen.name)
    assert search.learn(runs.KALAH, games=16, file=frozen.name).curve[-1].games >= 16


@each_frozen("*.table", at_least=2)
def test_a_table_opens_as_it_is(frozen):
    frozen.assert_read_as(describe(runs.table_answer(frozen.name)))
    assert Path(frozen.name).read_bytes() == frozen.path.read_bytes()


@each_frozen("*.solve")
def test_a_solve_goes_on_to_its_value(frozen):
    frozen.assert_read_as(runs.solve(frozen.name).value)


@each_frozen("ur.pgn")
def test_a_record_with_dice_opens_whole(frozen):
    frozen.assert_read_as(str(search.Record.load(games.Ur(), frozen.path)))
