"""Many matches reviewed into one folder."""

from __future__ import annotations

import copy
import json
import os
import uuid
from concurrent.futures import Executor
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

from oihan import _native
from oihan._arguments import Path, Progress
from oihan._executors import run_tasks
from oihan._native import Controls, Stop
from oihan._review import flat
from oihan.errors import InvalidOptionError, OihanError

if TYPE_CHECKING:
    from oihan.backgammon._engine import Engine


@dataclass(frozen=True)
class Tally:
    """The totals of some decisions."""

    decisions: int
    """The decisions that count."""
    errors: int
    """Those graded as errors."""
    blunders: int
    """Those graded as blunders."""
    loss: float
    """The equity lost."""
    rating: float | None
    """PR: 500 times the equity lost for each decision. Lower is better."""
    interval: tuple[float, float] | None
    """The rating's 95% interval, if there are 10 decisions or more."""


@dataclass(frozen=True)
class PlayerSeason:
    """How one player did over a season."""

    name: str
    """The player's name."""
    overall: Tally
    """All their decisions."""
    checker: Tally
    """Their checker plays."""
    cube: Tally
    """Their cube decisions."""
    luck: float
    """The equity that the dice gave."""
    by_kind: dict[str, Tally]
    """The mistakes of each kind: `checker play`, or the name of a cube error."""
    by_phase: dict[str, Tally]
    """The decisions in each phase of the game."""
    by_month: dict[str, Tally]
    """The decisions in each month, such as `2026-01`."""
    matches: list[dict[str, Any]]
    """Each match with its file, date, opponent, score and totals, in order of date."""
    worst: list[dict[str, Any]]
    """The ten worst decisions, each with a link to its place in a report."""
    by_position_kind: dict[str, Tally] = field(default_factory=dict)
    """The decisions in each kind of position, such as `blitz`."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        # A pickle of 0.1.1 has no kinds of position.
        vars(self).update({"by_position_kind": {}} | state)


def _tally(totals: dict[str, Any]) -> Tally:
    interval = totals["interval"]
    return Tally(
        decisions=totals["decisions"],
        errors=totals["errors"],
        blunders=totals["blunders"],
        loss=totals["loss"],
        rating=totals["rating"],
        interval=interval and tuple(interval),
    )


def _tallies(groups: dict[str, Any]) -> dict[str, Tally]:
    return {name: _tally(totals) for name, totals in groups.items()}


def _player_season(player: dict[str, Any]) -> PlayerSeason:
    return PlayerSeason(
        name=player["name"],
        overall=_tally(player["overall"]),
        checker=_tally(player["checker"]),
        cube=_tally(player["cube"]),
        luck=player["luck"],
        by_kind=_tallies(player["by_kind"]),
        by_phase=_tallies(player["by_phase"]),
        by_position_kind=_tallies(player["by_position_kind"]),
        by_month=_tallies(player["by_month"]),
        matches=player["matches"],
        worst=player["worst"],
    )


class Season:
    """How each player did in many matches. `Engine.review_season` makes one.

    `str(season)` is a summary. Its folder keeps it, so it is not pickled: ask again.

    >>> season = bg.Engine().review_season(["club.mat"], "reports", plies=0)
    >>> season.players["José"].worst[0]["played"]
    'pass'
    >>> season.save_cards("cards.txt", player="José")
    """

    players: dict[str, PlayerSeason]
    """Each player by name, those with the most matches first."""
    files: list[str]
    """The files that were reviewed."""
    failures: dict[str, str]
    """What is wrong with each file that could not be."""
    repeats: list[str]
    """Those of `files` whose match another has too. Totals and exports omit them."""
    analysed: int
    """The matches that had no stored analysis. Those done by an executor had one."""

    def __init__(
        self,
        _engine: Engine,
        _folder: _native.SeasonFolder,
        _index: _native.SeasonIndex,
    ) -> None:
        # It keeps its evaluator alive, which an export needs if a file has changed.
        self._engine = _engine
        self._folder = _folder
        self._index = _index

        index = json.loads(_index.to_json())
        self.players = {each["name"]: _player_season(each) for each in index["players"]}
        self.files = index["files"]
        self.failures = {each["file"]: each["error"] for each in index["failures"]}
        self.repeats = index["repeats"]
        self.analysed = index["analysed"]

    def rows(self) -> list[dict[str, Any]]:
        """`Review.rows` for every match, ready for `pandas.DataFrame`.

        Each row also has its `match`, counted from 1, and that match's `file`, `date`
        and `event`, and the `opponent`.
        """
        rows: list[dict[str, Any]] = []
        for number, (file, text) in enumerate(self._folder.reviews(self._index), 1):
            review = json.loads(text)
            names = [player["name"] for player in review["players"]]
            about = dict(
                match=number, file=file, date=review["date"], event=review["event"]
            )
            rows.extend(
                about | {"opponent": names[1 - decision["player"]]} | flat(decision)
                for decision in review["decisions"]
            )
        return rows

    def save_csv(self, path: Path) -> None:
        """Writes every decision as a row, with its file, date and opponent."""
        self._folder.save_csv(self._index, path)

    def save_cards(
        self, path: Path, *, player: str | None = None, min_loss: float | None = None
    ) -> None:
        """Writes the mistakes as flash cards, as `Review.save_cards` does."""
        cards = _native.Cards(player=player, min_loss=min_loss)
        self._folder.save_cards(self._index, cards, path)

    def __str__(self) -> str:
        return self._index.summary()

    __repr__ = __str__


def review_season(
    engine: Engine,
    paths: list[Path],
    folder: Path,
    effort: dict[str, Any],
    *,
    progress: Progress | None,
    stop: Stop | None,
    executor: Executor | None,
) -> Season | None:
    if not paths:
        raise InvalidOptionError("a season needs at least one match")

    if executor is not None:
        engine = _named(engine)

    files = _native.record_files(paths)
    native = _native.SeasonFolder(folder, engine._engine, effort)
    controls = Controls(progress, stop)

    if executor is not None:
        # Workers may have started in another directory.
        work = partial(_review_one, folder=os.path.abspath(folder), effort=effort)
        items = map(os.path.abspath, files)
        tasks = run_tasks(
            executor, work, engine._for_tasks(), items, controls, in_order=False
        )
        with closing(tasks):
            for done, _ in enumerate(tasks, start=1):
                if progress is not None:
                    progress(done, len(files))
        controls = Controls(stop=stop)

    index = native.update(files, controls)
    return None if index is None else Season(engine, native, index)


def _named(engine: Engine) -> Engine:
    """Workers hand their analyses over in the folder, under the evaluator's name.

    An evaluator without one gets a name that no other run will have.
    """
    if engine._evaluator is None or engine._evaluator_name is not None:
        return engine

    named = copy.copy(engine)
    named.__setstate__(engine.__getstate__() | {"evaluator_name": uuid.uuid4().hex})
    return named


def _review_one(
    engine: Engine, file: str, *, folder: str, effort: dict[str, Any], stop: Stop
) -> None:
    native = _native.SeasonFolder(folder, engine._engine, effort)

    # The caller meets any such error again, when it makes the index.
    with suppress(OihanError, OSError):
        native.review(file, Controls(stop=stop))
