"""What users stored with a release still opens whole. See tests/released/README.md."""

import json
import pickle
import re
import shutil
from pathlib import Path

import pytest
import runs
from contents import answers, describe
from oihan import arena, baso, errors
from oihan import backgammon as bg

RELEASE = Path(__file__).parents[1] / "released/0.1.0"
EXPECTED = json.loads((RELEASE / "expected.json").read_text())
PICKLES = [name for name in EXPECTED if name.endswith(".pickle")]

# Without fused multiply-add, a backgammon network differs in the fourth decimal.
NETWORK_TOLERANCE = 2e-3
# Statistics are worked out again on loading, perhaps by another method.
ARITHMETIC_TOLERANCE = 1e-4

# Figures that 0.1.0 worked out wrongly for few or lopsided games. They are not stored.
CORRECTED = re.compile(r"\.(los|llr|(points|luck_adjusted)\.(low|high))$")


@pytest.fixture(autouse=True)
def in_a_copy(tmp_path, monkeypatch):
    """Runs where results files can grow, beside the weights that they name."""
    for pattern in ("*-weights.bin", "*.jsonl"):
        for path in RELEASE.glob(pattern):
            shutil.copy(path, tmp_path)
    monkeypatch.chdir(tmp_path)


def assert_holds(found, expected, tolerance=ARITHMETIC_TOLERANCE, place="value"):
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


def unpickle(name):
    return pickle.loads((RELEASE / name).read_bytes())


@pytest.mark.parametrize(("game", "module"), [("backgammon", bg), ("baso", baso)])
def test_weights_give_the_same_answers(game, module):
    name = f"{game}-weights.bin"
    from_file = module.Engine(weights=name)
    from_pickle = unpickle(f"pickles/{game}.Engine-weights.pickle")

    assert_holds(answers(from_file), EXPECTED[name], NETWORK_TOLERANCE)
    assert_holds(answers(from_pickle), EXPECTED[name], NETWORK_TOLERANCE)


def test_pickled_engines_keep_their_kind_of_evaluation():
    engines = {
        "backgammon.Engine": bg.Engine(),
        "baso.Engine": baso.Engine(),
        "baso.Engine-handmade": baso.Engine(evaluation="handmade"),
    }
    for name, engine in engines.items():
        assert answers(unpickle(f"pickles/{name}.pickle")) == answers(engine), name


@pytest.mark.parametrize("name", PICKLES)
def test_a_pickle_opens_whole(name):
    value = unpickle(name)
    assert_holds(describe(value), EXPECTED[name])

    # A field added since must have a value in old pickles too, or these fail.
    assert repr(value)
    assert describe(pickle.loads(pickle.dumps(value))) == describe(value)


def test_pickled_exceptions_are_still_caught_as_before():
    exceptions = [unpickle(name) for name in PICKLES if "/errors." in name]

    assert len(exceptions) == 10
    for exception in exceptions:
        assert isinstance(exception, errors.OihanError)
        assert isinstance(exception, ValueError)


@pytest.mark.parametrize("subject", runs.SUBJECTS)
def test_a_rollout_opens_whole(subject):
    name = f"{subject}.rollout"
    rollout = bg.Rollout((RELEASE / name).read_bytes())

    assert_holds(describe(rollout), EXPECTED[name])
    assert bg.Rollout(rollout.to_bytes()) == rollout


@pytest.mark.parametrize("subject", runs.SUBJECTS)
def test_a_rollout_can_be_extended(subject):
    stored = bg.Rollout((RELEASE / f"{subject}.rollout").read_bytes())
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


@pytest.mark.parametrize("stem", runs.TOURNAMENTS)
def test_a_results_file_opens_whole(stem):
    name = f"{stem}.jsonl"
    assert_holds(describe(arena.Results.load(name)), EXPECTED[name])


@pytest.mark.parametrize("stem", runs.TOURNAMENTS)
def test_a_results_file_resumes(stem):
    name = f"{stem}.jsonl"
    stored = arena.Results.load(name).games
    arena.run(**runs.TOURNAMENTS[stem], games=2 * runs.GAMES, results=name)
    games = arena.Results.load(name).games

    # Games record their times, so one that was played again would differ.
    assert len(games) == 2 * len(stored)
    assert set(stored) <= set(games)


@pytest.mark.parametrize(
    "change",
    [
        {"seed": 6},
        {"game": arena.BasoXake(nodes=101)},
        {"game": arena.BasoXake(nodes=100, random_plies=6)},
        {"schedule": "ladder"},
    ],
)
def test_a_results_file_refuses_other_settings(change):
    tournament = runs.TOURNAMENTS["baso-nodes"] | change
    with pytest.raises(errors.InvalidFileError):
        arena.run(**tournament, games=runs.GAMES, results="baso-nodes.jsonl")

    untouched = (RELEASE / "baso-nodes.jsonl").read_bytes()
    assert Path("baso-nodes.jsonl").read_bytes() == untouched


def test_baso_records_open_whole():
    records = baso.read_games(RELEASE / "baso-records.txt")
    assert_holds(describe(records), EXPECTED["baso-records.txt"])
