"""Sets the scene for the examples in the package's docstrings, which pytest runs."""

import shutil
from pathlib import Path
from typing import Any

import oihan
import pytest

CLUB_MATCH = Path(__file__).parents[1] / "crates/records/tests/data/club.mat"


class Nim:
    """Take one to three stones; whoever takes the last wins."""

    def moves(self, stones: int) -> range:
        return range(1, min(stones, 3) + 1)

    def play(self, stones: int, taken: int) -> int:
        return stones - taken

    def outcome(self, stones: int) -> int | None:
        return -1 if stones == 0 else None


class DiceNim:
    """Roll a die, and take up to that many stones; whoever takes the last wins."""

    rolls = range(1, 7)
    play = Nim.play
    outcome = Nim.outcome

    def moves(self, stones: int, roll: int) -> range:
        return range(1, min(stones, roll) + 1)


@pytest.fixture(autouse=True)
def small_games(doctest_namespace: dict[str, Any]) -> None:
    """Examples may search `nim` and `dice_nim`, which `oihan.search` shows first."""
    doctest_namespace.update(nim=Nim(), dice_nim=DiceNim())


@pytest.fixture(autouse=True)
def openspiel_if_needed(request: pytest.FixtureRequest) -> None:
    """OpenSpiel is optional, and has no wheel for the oldest Python."""
    examples = getattr(getattr(request.node, "dtest", None), "examples", [])
    if any("pyspiel" in example.source for example in examples):
        pytest.importorskip("pyspiel")


@pytest.fixture(autouse=True)
def usual_imports(doctest_namespace: dict[str, Any]) -> None:
    """Examples may use `oihan`, its public names and `bg` without importing them."""
    public = {name: getattr(oihan, name) for name in oihan.__all__}
    doctest_namespace.update(public, oihan=oihan, bg=oihan.backgammon)


@pytest.fixture(autouse=True)
def own_folder(monkeypatch: pytest.MonkeyPatch, tmp_path: Path) -> None:
    """Examples may write files, and read the match `club.mat`."""
    shutil.copy(CLUB_MATCH, tmp_path)
    monkeypatch.chdir(tmp_path)
