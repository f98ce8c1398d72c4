"""Scoring a player on positions with known answers."""

from dataclasses import dataclass

from oihan import _native
from oihan._arguments import Path, Progress
from oihan._native import Controls, Stop
from oihan.arena._players import AnyPlayer, native_player
from oihan.arena._statistics import Interval


@dataclass(frozen=True)
class SuiteScore:
    """How a player did on a suite."""

    player: str
    """The player's name."""
    positions: int
    """The positions answered."""
    mistakes: int
    """The answers that lost equity."""
    loss: Interval
    """The mean equity lost for each position."""
    seconds_per_decision: float
    """The mean thinking time."""
    unlisted: int = 0
    """The plays that the suite does not list. Each costs as much as its worst."""


def score_suite(
    path: Path,
    player: AnyPlayer = "oihan",
    *,
    progress: Progress | None = None,
    stop: Stop | None = None,
) -> SuiteScore:
    """Scores a backgammon player on a suite.

    A suite is a file of positions, each with the loss of every play or with its cube
    equities. `progress` gets the positions done and their total.

    >>> from pathlib import Path
    >>> row = [bg.Position().xgid, "0.1", "-0.2", "1", "No double, take"]
    >>> _ = Path("cube.tsv").write_text("\\t".join(row))
    >>> arena.score_suite("cube.tsv", "oihan:plies=0").mistakes
    0
    """
    return _native.score_suite(path, native_player(player), Controls(progress, stop))
