"""The backgammon engine."""

from __future__ import annotations

import os
import uuid
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from itertools import chain
from numbers import Integral
from typing import TYPE_CHECKING, Any

from oihan import _native
from oihan._arguments import Path, Progress, as_list, weakly, wrong_type
from oihan._executors import Cached
from oihan._native import Controls, Play, Position, Stop
from oihan.backgammon._batch_results import CubeDecisions, Rankings
from oihan.backgammon._batches import answer_in_slices, naming_the_item
from oihan.backgammon._learning import Evaluator, native_evaluator
from oihan.backgammon._match import Match, read_match
from oihan.backgammon._match_equity import MatchEquityTable
from oihan.backgammon._positions import Dice, as_position, as_positions
from oihan.backgammon._review import Review
from oihan.backgammon._rollout import Rollout
from oihan.backgammon._season import Season, review_season
from oihan.backgammon._tools import CubeByScore, MarketLosers, RollMap, TakePoints
from oihan.backgammon._trials import (
    Request,
    RolloutOptions,
    Subject,
    roll_out,
)
from oihan.backgammon._values import CubeDecision, Evaluation, Ranking
from oihan.errors import InvalidOptionError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray
    from typing_extensions import Unpack

# The five probabilities and the equity.
_COLUMNS = 6


def _plies_or_0(plies: int | None, level: str | None, time: float | None) -> int | None:
    """An evaluation is the network's alone, unless more is asked for."""
    return 0 if plies is None and level is None and time is None else plies


class Engine:
    """Analyses backgammon positions, each given as a `Position` or an ID.

    Three arguments say how hard it thinks. With none of them it searches 2 plies.

    - `plies` is the rolls looked ahead. As in GNU Backgammon, 0 is the neural network
      alone. The most is 4.
    - `level="deep"` settles close decisions by short rollouts, whose results carry
      their standard errors.
    - `time` is the seconds that the deep level spends on each decision. With `plies`
      it is only a limit, and the last finished ply is returned.

    A cubeful equity allows for the doubling cube, and a cubeless one supposes that the
    game is played to the end. Unless `time` is given, no answer depends on `threads` or
    on what was asked before. Several threads may use one engine at once.

    Where a method says no more, `progress` gets the answer so far, as after each ply,
    and a `stop` returns the last that was finished.

    `weights` is a file from the trainer, or its bytes. `evaluator` is a function of
    your own in the place of the networks. It gets an array like `checker_counts`, and
    returns a row for each position with the five `Probabilities` of the player on roll.
    Stored work knows it by `evaluator_name`, so change that whenever its answers
    change. Without a name, a rollout cannot have a `file` or be extended or merged, and
    a season analyses every match afresh.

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
        evaluator: Evaluator | None = None,
        evaluator_name: str | None = None,
    ) -> None:
        if evaluator is None and evaluator_name is not None:
            raise InvalidOptionError(
                "invalid option: evaluator_name needs an evaluator"
            )
        if evaluator is not None and weights is not None:
            raise InvalidOptionError(
                "invalid option: give an evaluator or weights, not both"
            )

        table = match_equity_table
        if table is not None and not isinstance(table, MatchEquityTable):
            table = MatchEquityTable.load(table)

        self._start(threads, weights, table, evaluator, evaluator_name)

    def _start(
        self,
        threads: int,
        weights: Path | bytes | None,
        table: MatchEquityTable | None,
        evaluator: Evaluator | None,
        evaluator_name: str | None,
    ) -> None:
        self._threads = threads
        self._table = table
        self._has_own_weights = weights is not None
        self._cache_key = uuid.uuid4().hex
        self._evaluator = evaluator
        self._evaluator_name = evaluator_name

        native = None
        if evaluator is not None:
            self._evaluate = native_evaluator(evaluator)
            native = _native.BackgammonEvaluator(
                weakly(self._evaluate), name=evaluator_name
            )

        self._engine = _native.BackgammonEngine(
            threads=threads, weights=weights, table=table, evaluator=native
        )

    def evaluate(
        self,
        position: Position | str,
        plies: int | None = None,
        *,
        cubeful: bool = False,
        level: str | None = None,
        time: float | None = None,
        progress: Callable[[Evaluation], object] | None = None,
        stop: Stop | None = None,
    ) -> Evaluation:
        """The worth of the position to the player on roll, before the roll.

        Any dice are ignored. By default it looks no plies ahead.

        >>> round(bg.Engine().evaluate(bg.Position()).win, 1)
        0.5
        """
        plies = _plies_or_0(plies, level, time)
        settings = dict(plies=plies, level=level, time=time, cubeful=cubeful)
        controls = Controls(progress, stop)
        return self._engine.evaluate(as_position(position), settings, controls)

    def analyse(
        self,
        position: Position | str,
        dice: Dice | None = None,
        plies: int | None = None,
        cubeful: bool = True,
        *,
        candidates: int = 2,
        plays: Iterable[Play | str] | None = None,
        level: str | None = None,
        time: float | None = None,
        progress: Callable[[Ranking], object] | None = None,
        stop: Stop | None = None,
    ) -> Ranking:
        """Every legal play, best first; none when the roll is blocked.

        The dice default to the position's. Plays that look clearly worse are searched
        less deeply, and come after all the deeper ones; at least `candidates` get the
        full depth. With `plays`, only those are ranked, as by `compare`.

        >>> ranking = bg.Engine().analyse(bg.Position(), dice=(4, 2))
        >>> str(ranking[0].play), ranking[0].plies, len(ranking)
        ('8/4 6/4', 2, 18)
        """
        position = as_position(position, dice)
        settings = dict(
            plies=plies, level=level, time=time, cubeful=cubeful, candidates=candidates
        )
        controls = Controls(progress, stop)

        if plays is None:
            return self._engine.analyse(position, settings, controls)
        return self._engine.compare(
            position, as_list(plays, "plays"), settings, controls
        )

    def best_play(
        self,
        position: Position | str,
        dice: Dice | None = None,
        plies: int | None = None,
        cubeful: bool = True,
        *,
        level: str | None = None,
        time: float | None = None,
        progress: Callable[[Play], object] | None = None,
        stop: Stop | None = None,
    ) -> Play:
        """The play that `analyse` puts first, found faster.

        When the roll is blocked, it is the play `cannot move`.

        >>> str(bg.Engine().best_play(bg.Position(), dice=(6, 1), plies=0))
        '13/7 8/7'
        """
        position = as_position(position, dice)
        settings = dict(plies=plies, level=level, time=time, cubeful=cubeful)
        return self._engine.best_play(position, settings, Controls(progress, stop))

    def compare(
        self,
        position: Position | str,
        plays: Iterable[Play | str],
        *,
        dice: Dice | None = None,
        plies: int | None = None,
        cubeful: bool = True,
        level: str | None = None,
        time: float | None = None,
        progress: Callable[[Ranking], object] | None = None,
        stop: Stop | None = None,
    ) -> Ranking:
        """Ranks just these plays, all at the full depth.

        >>> plays = ["24/20", "8/5 6/5"]
        >>> ranking = bg.Engine().compare(bg.Position(), plays, dice=(3, 1), plies=1)
        >>> [str(ranked.play) for ranked in ranking]
        ['8/5 6/5', '24/20']
        """
        return self.analyse(
            position,
            dice,
            plies,
            cubeful,
            plays=as_list(plays, "plays"),
            level=level,
            time=time,
            progress=progress,
            stop=stop,
        )

    def cube(
        self,
        position: Position | str,
        plies: int | None = None,
        *,
        level: str | None = None,
        time: float | None = None,
        progress: Callable[[CubeDecision], object] | None = None,
        stop: Stop | None = None,
    ) -> CubeDecision:
        """Whether the player on roll should double, and the opponent take.

        Any dice are ignored.

        >>> bg.Engine().cube(bg.Position()).action
        'No double, take'
        """
        settings = dict(plies=plies, level=level, time=time)
        controls = Controls(progress, stop)
        return self._engine.cube(as_position(position), settings, controls)

    def evaluate_many(
        self,
        positions: Iterable[Position | str],
        plies: int | None = None,
        *,
        cubeful: bool = False,
        level: str | None = None,
        time: float | None = None,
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

        plies = _plies_or_0(plies, level, time)
        settings = dict(plies=plies, level=level, time=time, cubeful=cubeful)
        parts = self._many("evaluate", positions, settings, progress, stop, executor)
        data = bytearray().join(parts)
        return np.frombuffer(data, dtype="<f8").reshape(-1, _COLUMNS)

    def analyse_many(
        self,
        positions: Iterable[Position | str],
        plies: int | None = None,
        *,
        cubeful: bool = True,
        candidates: int = 2,
        level: str | None = None,
        time: float | None = None,
        progress: Progress | None = None,
        stop: Stop | None = None,
        executor: Executor | None = None,
    ) -> Rankings:
        """`analyse` for each position, which must have dice.

        `progress` gets the number done and the total. If stopped, the list ends early.
        """
        settings = dict(
            plies=plies, level=level, time=time, cubeful=cubeful, candidates=candidates
        )
        parts = self._many("analyse", positions, settings, progress, stop, executor)
        return Rankings(chain.from_iterable(parts))

    def cube_many(
        self,
        positions: Iterable[Position | str],
        plies: int | None = None,
        *,
        level: str | None = None,
        time: float | None = None,
        progress: Progress | None = None,
        stop: Stop | None = None,
        executor: Executor | None = None,
    ) -> CubeDecisions:
        """`cube` for each position.

        `progress` gets the number done and the total. If stopped, the list ends early.
        """
        settings = dict(plies=plies, level=level, time=time)
        parts = self._many("cube", positions, settings, progress, stop, executor)
        return CubeDecisions(chain.from_iterable(parts))

    def _many(
        self,
        question: str,
        positions: Iterable[Position | str],
        settings: dict[str, Any],
        progress: Progress | None,
        stop: Stop | None,
        executor: Executor | None,
    ) -> list[Any]:
        """The native answers to a `question`, for each slice of the positions."""
        batch = as_positions(positions)
        ask = partial(Engine._ask_many, question=question, settings=settings)

        with naming_the_item(batch, partial(getattr(self, question), plies=0)):
            if executor is None:
                return [ask(self, batch, progress=progress, stop=stop)]
            return answer_in_slices(
                executor,
                ask,
                self._for_tasks(),
                batch,
                size=self._engine.slice(settings),
                progress=progress,
                stop=stop,
            )

    def _ask_many(
        self,
        batch: list[Position],
        *,
        question: str,
        settings: dict[str, Any],
        progress: Progress | None = None,
        stop: Stop | None = None,
    ) -> Any:
        method = getattr(self._engine, f"{question}_many")
        return method(batch, settings, Controls(progress, stop))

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
        subject = Subject(as_position(position))
        settings = dict(trials=trials, seed=seed, cubeful=cubeful)
        return roll_out(self, Request(subject, settings), options)

    def rollout_plays(
        self,
        position: Position | str,
        plays: Iterable[Play | str] | int | None = None,
        *,
        dice: Dice | None = None,
        trials: int = 1296,
        seed: int = 1,
        cubeful: bool = True,
        **options: Unpack[RolloutOptions],
    ) -> Rollout:
        """Rolls out up to 64 plays with the same dice.

        A number stands for that many of the best plays at 2 plies. By default they are
        all that the deep level would roll out, and at least three.

        >>> plays = ["24/20", "8/5 6/5"]
        >>> rollout = bg.Engine().rollout_plays(
        ...     bg.Position(), plays, dice=(3, 1), trials=36, truncate=5
        ... )
        >>> [str(estimate.play) for estimate in rollout.estimates]
        ['8/5 6/5', '24/20']
        """
        position = as_position(position, dice)
        if isinstance(plays, bool):
            raise wrong_type("plays", "a number or a list", plays)
        if plays is None or isinstance(plays, int | Integral):
            count = None if plays is None else int(plays)
            search = dict(cubeful=cubeful)
            # A stopped search would choose other plays, and the file would keep those.
            plays = self._engine.rollout_candidates(position, count, search, Controls())

        subject = Subject(position, plays=as_list(plays, "plays"))
        settings = dict(trials=trials, seed=seed, cubeful=cubeful)
        return roll_out(self, Request(subject, settings), options)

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
        subject = Subject(as_position(position), cube=True)
        settings = dict(trials=trials, seed=seed, cubeful=True)
        return roll_out(self, Request(subject, settings), options)

    def resume_rollout(
        self, rollout: Rollout, trials: int, **options: Unpack[RolloutOptions]
    ) -> Rollout:
        """Goes on with a rollout until it has `trials` in all.

        It keeps its own seed and way of playing, and the result is that of one unbroken
        rollout. This engine must have the weights, or the `evaluator_name`, that it was
        begun with.

        >>> engine = bg.Engine()
        >>> short = engine.rollout(bg.Position(), trials=36, truncate=2)
        >>> engine.resume_rollout(short, trials=72).trials
        72
        """
        if not isinstance(rollout, Rollout):
            raise wrong_type("rollout", "a Rollout", rollout)
        return roll_out(self, Request.to_resume(rollout, trials), options)

    def roll_map(
        self,
        position: Position | str,
        plies: int | None = None,
        *,
        cubeful: bool = True,
        level: str | None = None,
        time: float | None = None,
        progress: Callable[[RollMap], object] | None = None,
        stop: Stop | None = None,
    ) -> RollMap:
        """The best play of every roll, and what it is worth.

        >>> rolls = bg.Engine().roll_map(bg.Position(), plies=0).rolls
        >>> [str(roll.play) for roll in rolls if roll.dice == (3, 1)]
        ['8/5 6/5']
        """
        settings = dict(plies=plies, level=level, time=time, cubeful=cubeful)
        controls = Controls(progress, stop)
        return self._engine.roll_map(as_position(position), settings, controls)

    def market_losers(
        self,
        position: Position | str,
        plies: int | None = None,
        *,
        level: str | None = None,
        time: float | None = None,
        progress: Callable[[MarketLosers], object] | None = None,
        stop: Stop | None = None,
    ) -> MarketLosers:
        """The rolls and replies after which the opponent would no longer take.

        >>> bg.Engine().market_losers(bg.Position(), plies=0).share
        0.0
        """
        settings = dict(plies=plies, level=level, time=time)
        controls = Controls(progress, stop)
        return self._engine.market_losers(as_position(position), settings, controls)

    def cube_by_score(
        self,
        position: Position | str,
        plies: int | None = None,
        *,
        longest: int = 7,
        level: str | None = None,
        time: float | None = None,
        progress: Callable[[CubeByScore], object] | None = None,
        stop: Stop | None = None,
    ) -> CubeByScore:
        """The cube decision at every score of a match to `longest` points.

        >>> scores = bg.Engine().cube_by_score(bg.Position(), plies=0, longest=3).scores
        >>> [(score.away, score.opponent_away) for score in scores[:3]]
        [(2, 1), (2, 2), (2, 3)]
        """
        settings = dict(plies=plies, level=level, time=time)
        controls = Controls(progress, stop)
        return self._engine.cube_by_score(
            as_position(position), longest, settings, controls
        )

    def take_points(self, position: Position | str) -> TakePoints:
        """The take points and gammon values at the position's score and cube.

        >>> money = bg.Engine().take_points(bg.Position()).cubes[0].mover
        >>> money.dead_take_point, money.gammon_value
        (0.25, 0.5)
        """
        return self._engine.take_points(as_position(position))

    def review(
        self,
        match: Match | Path,
        plies: int | None = None,
        *,
        level: str | None = None,
        time: float | None = None,
        progress: Progress | None = None,
        stop: Stop | None = None,
    ) -> Review:
        """Judges every checker play and cube decision of a `Match`, or of a file.

        By default it searches 2 plies, and judges apparent errors again at the deep
        level. `progress` gets the turns done and their total. If stopped, the review
        covers the turns that were finished.

        >>> len(bg.Engine().review("club.mat", plies=0).players)
        2
        """
        file = ""
        if isinstance(match, str | os.PathLike):
            file = os.fspath(match)
            match = read_match(file)
        elif not isinstance(match, Match):
            raise wrong_type("match", "a Match or a file's name", match)

        settings = dict(plies=plies, level=level, time=time)
        review = self._engine.review(match._record, settings, Controls(progress, stop))
        return replace(review, _match=match, _file=file)

    def review_season(
        self,
        paths: Path | Iterable[Path],
        folder: Path,
        plies: int | None = None,
        *,
        level: str | None = None,
        time: float | None = None,
        progress: Progress | None = None,
        stop: Stop | None = None,
        executor: Executor | None = None,
    ) -> Season | None:
        """Reviews many matches, given as files or as folders of them.

        `folder` gets a report for each match, and `index.html`. It also keeps each
        analysis, so an unchanged match is not analysed again, and the same call goes on
        after a kill. An executor's workers must see the same files and folder.

        `progress` gets the files done and their total. If stopped, it returns `None`.
        """
        if isinstance(paths, str | os.PathLike):
            paths = [paths]

        return review_season(
            self,
            as_list(paths, "paths"),
            folder,
            dict(plies=plies, level=level, time=time),
            progress=progress,
            stop=stop,
            executor=executor,
        )

    def _for_tasks(self) -> Engine | Cached[Engine]:
        """The engine as an executor's tasks share it. It may be large."""
        # An evaluator may have learnt since the last call, so no copy of it is reused.
        if self._evaluator is not None:
            return Cached(self, uuid.uuid4().hex)
        return Cached(self, self._cache_key) if self._has_own_weights else self

    def __getstate__(self) -> dict[str, Any]:
        table = self._table
        return {
            "threads": self._threads,
            # The bytes, since another machine may not have the file.
            "weights": self._engine.weights() if self._has_own_weights else None,
            "table": table and (table.pre_crawford, table.post_crawford),
            "evaluator": self._evaluator,
            "evaluator_name": self._evaluator_name,
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        table = state["table"]
        self._start(
            threads=state["threads"],
            weights=state["weights"],
            table=table and MatchEquityTable(*table),
            evaluator=state.get("evaluator"),
            evaluator_name=state.get("evaluator_name"),
        )

    def __repr__(self) -> str:
        return f"Engine(threads={self._threads})"
