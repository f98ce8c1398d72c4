"""The backgammon engine."""

from __future__ import annotations

import uuid
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor
from functools import partial
from itertools import chain
from numbers import Integral
from typing import TYPE_CHECKING, Any

from oihan import _native
from oihan._arguments import Path, Progress, as_list, wrong_type
from oihan._executors import Cached
from oihan._native import Controls, Play, Position, SearchSettings, Stop
from oihan.backgammon._batches import answer_in_slices
from oihan.backgammon._match import Match
from oihan.backgammon._review import Review
from oihan.backgammon._rollout import Rollout
from oihan.backgammon._table import MatchEquityTable
from oihan.backgammon._trials import RolloutOptions, Trials, roll_out
from oihan.backgammon._values import CubeDecision, Evaluation, RankedPlay

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray
    from typing_extensions import Unpack

Dice = Sequence[int] | str

# The five probabilities and the equity.
_COLUMNS = 6


def _as_position(position: Position | str, dice: Dice | None = None) -> Position:
    if isinstance(position, str):
        position = Position(position)
    elif not isinstance(position, Position):
        raise wrong_type("a position", "a Position or its ID", position)
    return position if dice is None else position.with_dice(dice)


def _as_positions(positions: Iterable[Position | str]) -> list[Position]:
    return [_as_position(position) for position in as_list(positions, "positions")]


class Engine:
    """Analyses backgammon positions, each given as a `Position` or an ID.

    A ply is one roll looked ahead. As in GNU Backgammon, 0 plies is the network alone,
    and the most is 4. A cubeful equity allows for the doubling cube, and a cubeless one
    supposes that the game is played to the end.

    `weights` is a file from the trainer, or its bytes. No answer depends on `threads`
    or on what was asked before, and several threads may use one engine at once.

    Where a method takes `progress` and says no more, it gets the answer after each ply.
    A `stop` then ends the search at the last finished ply.

    >>> engine = bg.Engine()
    >>> str(engine.best_play(bg.Position(), dice=(3, 1)))
    '8/5 6/5'
    """

    def __init__(
        self,
        threads: int = 1,
        *,
        weights: Path | bytes | None = None,
        match_equity_table: MatchEquityTable | Path | None = None,
    ) -> None:
        table = match_equity_table
        if table is not None and not isinstance(table, MatchEquityTable):
            table = MatchEquityTable.load(table)

        self._threads = threads
        self._table = table
        self._has_own_weights = weights is not None
        self._cache_key = uuid.uuid4().hex
        self._engine = _native.BackgammonEngine(
            threads=threads, weights=weights, table=table
        )

    def evaluate(
        self,
        position: Position | str,
        plies: int = 0,
        *,
        cubeful: bool = False,
        progress: Callable[[Evaluation], object] | None = None,
        stop: Stop | None = None,
    ) -> Evaluation:
        """The worth of the position to the player on roll, before the roll.

        Any dice are ignored.

        >>> round(bg.Engine().evaluate(bg.Position()).win, 1)
        0.5
        """
        settings = SearchSettings(plies=plies, cubeful=cubeful)
        controls = Controls(progress, stop)
        return self._engine.evaluate(_as_position(position), settings, controls)

    def analyse(
        self,
        position: Position | str,
        dice: Dice | None = None,
        plies: int = 2,
        cubeful: bool = True,
        *,
        candidates: int = 2,
        time: float | None = None,
        progress: Callable[[list[RankedPlay]], object] | None = None,
        stop: Stop | None = None,
    ) -> list[RankedPlay]:
        """Every legal play, best first; none when the roll is blocked.

        The dice default to the position's. Plays that look clearly worse are searched
        less deeply, and come after all the deeper ones; at least `candidates` get the
        full depth. After `time` seconds the search ends at the last finished ply.

        >>> ranking = bg.Engine().analyse(bg.Position(), dice=(4, 2))
        >>> str(ranking[0].play), ranking[0].plies, len(ranking)
        ('8/4 6/4', 2, 18)
        """
        position = _as_position(position, dice)
        settings = SearchSettings(
            plies=plies, cubeful=cubeful, candidates=candidates, time=time
        )
        return self._engine.analyse(position, settings, Controls(progress, stop))

    def best_play(
        self,
        position: Position | str,
        dice: Dice | None = None,
        plies: int = 2,
        cubeful: bool = True,
        *,
        progress: Callable[[Play], object] | None = None,
        stop: Stop | None = None,
    ) -> Play:
        """The play to make, found faster than by `analyse`.

        When the roll is blocked, it is the play `cannot move`.
        """
        position = _as_position(position, dice)
        settings = SearchSettings(plies=plies, cubeful=cubeful)
        return self._engine.best_play(position, settings, Controls(progress, stop))

    def compare(
        self,
        position: Position | str,
        plays: Iterable[Play | str],
        *,
        dice: Dice | None = None,
        plies: int = 2,
        cubeful: bool = True,
        progress: Callable[[list[RankedPlay]], object] | None = None,
        stop: Stop | None = None,
    ) -> list[RankedPlay]:
        """Ranks just these plays, all at the full depth."""
        position = _as_position(position, dice)
        settings = SearchSettings(plies=plies, cubeful=cubeful)
        return self._engine.compare(
            position, as_list(plays, "plays"), settings, Controls(progress, stop)
        )

    def cube(
        self,
        position: Position | str,
        plies: int = 2,
        *,
        progress: Callable[[CubeDecision], object] | None = None,
        stop: Stop | None = None,
    ) -> CubeDecision:
        """Whether the player on roll should double, and the opponent take.

        Any dice are ignored.

        >>> bg.Engine().cube(bg.Position()).action
        'No double, take'
        """
        settings = SearchSettings(plies=plies, cubeful=True)
        controls = Controls(progress, stop)
        return self._engine.cube(_as_position(position), settings, controls)

    def evaluate_many(
        self,
        positions: Iterable[Position | str],
        plies: int = 0,
        *,
        cubeful: bool = False,
        progress: Progress | None = None,
        stop: Stop | None = None,
        executor: Executor | None = None,
    ) -> NDArray[np.float64]:
        """`evaluate` for each position, as the rows of a NumPy array.

        The columns are `win`, `win_gammon`, `win_backgammon`, `lose_gammon`,
        `lose_backgammon` and `equity`. `progress` gets the number done and the total.
        If stopped, the rows end early.

        >>> start = bg.Position()
        >>> positions = [start.after(play) for play in start.legal_plays((6, 5))]
        >>> bg.Engine().evaluate_many(positions).shape
        (7, 6)
        """
        # NumPy takes longer to import than the whole of this package.
        import numpy as np

        batch = _as_positions(positions)
        settings = SearchSettings(plies=plies, cubeful=cubeful)
        if executor is None:
            data = self._engine.evaluate_many(batch, settings, Controls(progress, stop))
            return np.frombuffer(bytearray(data), dtype="<f8").reshape(-1, _COLUMNS)

        parts = answer_in_slices(
            executor,
            partial(Engine.evaluate_many, plies=plies, cubeful=cubeful),
            self._for_tasks(),
            batch,
            searches=plies != 0,
            progress=progress,
            stop=stop,
        )
        return np.concatenate([np.empty((0, _COLUMNS)), *parts])

    def analyse_many(
        self,
        positions: Iterable[Position | str],
        plies: int = 2,
        *,
        cubeful: bool = True,
        candidates: int = 2,
        progress: Progress | None = None,
        stop: Stop | None = None,
        executor: Executor | None = None,
    ) -> list[list[RankedPlay]]:
        """`analyse` for each position, which must have dice.

        `progress` gets the number done and the total. If stopped, the list ends early.
        """
        batch = _as_positions(positions)
        settings = SearchSettings(plies=plies, cubeful=cubeful, candidates=candidates)
        if executor is None:
            return self._engine.analyse_many(batch, settings, Controls(progress, stop))

        analyse = partial(
            Engine.analyse_many, plies=plies, cubeful=cubeful, candidates=candidates
        )
        parts = answer_in_slices(
            executor,
            analyse,
            self._for_tasks(),
            batch,
            searches=plies != 0,
            progress=progress,
            stop=stop,
        )
        return list(chain.from_iterable(parts))

    def rollout(
        self,
        position: Position | str,
        trials: int = 1296,
        seed: int = 1,
        *,
        cubeful: bool = False,
        **options: Unpack[RolloutOptions],
    ) -> Rollout:
        """Plays the position out `trials` times, from before the roll.

        Like `evaluate`, it is cubeless unless asked. A seed gives the same result on
        any number of threads or machines. `RolloutOptions` has the other options.

        >>> rollout = bg.Engine().rollout(bg.Position(), trials=72, truncate=5)
        >>> rollout.trials, round(rollout.win, 1)
        (72, 0.5)
        """
        what = Trials(
            position=_as_position(position), trials=trials, seed=seed, cubeful=cubeful
        )
        return roll_out(self, what, options)

    def rollout_plays(
        self,
        position: Position | str,
        plays: Iterable[Play | str] | int = 3,
        *,
        dice: Dice | None = None,
        trials: int = 1296,
        seed: int = 1,
        cubeful: bool = True,
        **options: Unpack[RolloutOptions],
    ) -> Rollout:
        """Rolls out up to 64 plays with the same dice.

        A number stands for that many of the best plays at 2 plies.

        >>> plays = ["24/20", "8/5 6/5"]
        >>> rollout = bg.Engine().rollout_plays(
        ...     bg.Position(), plays, dice=(3, 1), trials=36, truncate=5
        ... )
        >>> [str(estimate.play) for estimate in rollout.estimates]
        ['8/5 6/5', '24/20']
        """
        position = _as_position(position, dice)
        if isinstance(plays, int | Integral):
            count = int(plays)
            ranking = self.analyse(
                position, cubeful=cubeful, candidates=count, stop=options.get("stop")
            )
            plays = [ranked.play for ranked in ranking[:count]]

        what = Trials(
            position=position,
            plays=as_list(plays, "plays"),
            trials=trials,
            seed=seed,
            cubeful=cubeful,
        )
        return roll_out(self, what, options)

    def rollout_cube(
        self,
        position: Position | str,
        trials: int = 1296,
        seed: int = 1,
        **options: Unpack[RolloutOptions],
    ) -> Rollout:
        """Rolls out no double, and double and take, with the same dice.

        >>> bg.Engine().rollout_cube(bg.Position(), trials=36, truncate=3).cube.action
        'No double, take'
        """
        what = Trials(
            position=_as_position(position),
            cube=True,
            trials=trials,
            seed=seed,
            cubeful=True,
        )
        return roll_out(self, what, options)

    def review(
        self,
        match: Match,
        plies: int = 2,
        *,
        progress: Progress | None = None,
        stop: Stop | None = None,
    ) -> Review:
        """Judges every checker play and cube decision.

        `progress` gets the turns done and their total.
        """
        if not isinstance(match, Match):
            raise wrong_type("match", "a Match", match)

        settings = SearchSettings(plies=plies, cubeful=True)
        return self._engine.review(match._record, settings, Controls(progress, stop))

    def _for_tasks(self) -> Engine | Cached[Engine]:
        """The engine as an executor's tasks share it. Weights make it large."""
        return Cached(self, self._cache_key) if self._has_own_weights else self

    def __getstate__(self) -> dict[str, Any]:
        table = self._table
        return {
            "threads": self._threads,
            # The bytes, since another machine may not have the file.
            "weights": self._engine.weights() if self._has_own_weights else None,
            "table": table and (table.pre_crawford, table.post_crawford),
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        table = state["table"]
        Engine.__init__(
            self,
            state["threads"],
            weights=state["weights"],
            match_equity_table=table and MatchEquityTable(*table),
        )

    def __repr__(self) -> str:
        return f"Engine(threads={self._threads})"
