"""Sets the scene for the examples in the package's docstrings, which pytest runs."""

import shutil
from pathlib import Path
from typing import Any

import oihan
import pytest

CLUB_MATCH = Path(__file__).parents[1] / "crates/records/tests/data/club.mat"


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
