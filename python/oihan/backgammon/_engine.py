"""The backgammon engine."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from oihan import _native
from oihan._common import Path, Progress, adapted, counted, run_tasks
from oihan._native import Play, Position, Stop
from oihan.backgammon._match import Match, Review
from oihan.backgammon._rollout import Rollout, RolloutOptions
from oihan.backgammon._values import (
    CubeDecision,
    Evaluation,
    RankedPlay,
    cube_decision,
    ranking,
)

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray
    from typing_extensions import Unpack

Dice = Sequence[int] | str

# The engine tests a rollout's target error after each block of this many trials.
_BLOCK = 144


@dataclass(frozen=True)
class MatchEquityTable:
    """What each match score is worth.

    `pre_crawford[i][j]` is the chance of a player who needs `i + 1` points against one who needs `j + 1`, and
    `post_crawford[i]` is that of a trailer who needs `i + 1` after the Crawford game.
    """

    pre_crawford: Sequence[Sequence[float]]
    post_crawford: Sequence[float]

    @classmethod
    def load(cls, path: Path | None = None) -> MatchEquityTable:
        """Reads GNU Backgammon's XML. With no path, it is the built-in Kazaross XG2 table."""
        pre_crawford, post_crawford = _native.load_table(path)
        return cls(tuple(map(tuple, pre_crawford)), tuple(post_crawford))


def _position(position: Position | str, dice: Dice | None = None) -> Position:
    position = position if isinstance(position, Position) else Position(position)
    return position if dice is None else position.with_dice(dice)


def _task(
    recipe: dict[str, Any], method: str, subject: Any, options: dict[str, Any]
) -> Any:
    """One executor task. It has an engine of its own, so that tasks on threads do not wait for each other."""
    result = getattr(_native.BackgammonEngine(recipe), method)(subject, options)
    return Rollout(result) if method == "rollout" else result


class Engine:
    """Analyses backgammon positions, given as a `Position` or an ID.

    Plies follow GNU Backgammon: 0 is the network alone, and the most is 4. No answer depends on `threads` or on what
    was asked before. `weights` is a file from the trainer, or its bytes.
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
        self.__setstate__(
            {
                "threads": threads,
                "weights": weights,
                "table": table and (table.pre_crawford, table.post_crawford),
            }
        )

    def __getstate__(self) -> dict[str, Any]:
        # Other machines may not have the weights file.
        return {
            **self._recipe,
            "weights": None
            if self._recipe["weights"] is None
            else self._engine.weights(),
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._recipe, self._engine = state, _native.BackgammonEngine(state)

    def __repr__(self) -> str:
        return f"Engine(threads={self._recipe['threads']})"

    def evaluate(
        self, position: Position | str, plies: int = 0, *, cubeful: bool = False
    ) -> Evaluation:
        """The worth of the position to the player on roll, before the roll. Any dice are ignored."""
        return Evaluation(
            *self._engine.evaluate(
                _position(position), {"plies": plies, "cubeful": cubeful}
            )
        )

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
        """Every legal play, best first; none when the roll is blocked. The dice default to the position's.

        Plays that look clearly worse are searched less deeply, and come after all the deeper ones; at least
        `candidates` get the full depth. `progress` gets the ranking after each ply. `time` (seconds) and `stop` end the
        search at the last finished ply.
        """
        options = {
            "plies": plies,
            "cubeful": cubeful,
            "candidates": candidates,
            "time": time,
            "stop": stop,
        }
        return ranking(
            self._engine.analyse(
                _position(position, dice),
                {**options, "progress": adapted(progress, ranking)},
            )
        )

    def best_play(
        self,
        position: Position | str,
        dice: Dice | None = None,
        plies: int = 2,
        cubeful: bool = True,
    ) -> Play:
        """The play to make, which is `cannot move` when blocked. It is faster than `analyse`."""
        return self._engine.best_play(
            _position(position, dice), {"plies": plies, "cubeful": cubeful}
        )

    def compare(
        self,
        position: Position | str,
        plays: Iterable[Play | str],
        *,
        dice: Dice | None = None,
        plies: int = 2,
        cubeful: bool = True,
    ) -> list[RankedPlay]:
        """Ranks just these plays, all at the full depth."""
        return ranking(
            self._engine.compare(
                _position(position, dice),
                list(plays),
                {"plies": plies, "cubeful": cubeful},
            )
        )

    def cube(self, position: Position | str, plies: int = 2) -> CubeDecision:
        """Whether the player on roll should double, and whether the opponent should take. Any dice are ignored."""
        return cube_decision(self._engine.cube(_position(position), {"plies": plies}))

    def _many(
        self,
        method: str,
        positions: Iterable[Position | str],
        options: dict[str, Any],
        progress: Progress | None,
        executor: Executor | None,
    ) -> list[Any]:
        """The native method's results for successive slices of the positions."""
        items = [_position(position) for position in positions]
        if executor is None:
            return [
                getattr(self._engine, method)(
                    items, {**options, "progress": counted(progress)}
                )
            ]
        recipe, size, stop = (
            self.__getstate__(),
            4096 if options["plies"] == 0 else 64,
            options.pop("stop"),
        )
        tasks = (
            (recipe, method, items[start : start + size], options)
            for start in range(0, len(items), size)
        )
        parts = []
        for part in run_tasks(executor, _task, tasks, stop):
            parts.append(part)
            if progress is not None:
                progress(min(size * len(parts), len(items)), len(items))
        return parts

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
        """A row for each position: win, win_gammon, win_backgammon, lose_gammon, lose_backgammon and equity.

        `progress` gets the number done and the total. If stopped, the rows end early.
        """
        import numpy as np

        parts = self._many(
            "evaluate_many",
            positions,
            {"plies": plies, "cubeful": cubeful, "stop": stop},
            progress,
            executor,
        )
        return np.frombuffer(bytearray().join(parts), dtype="<f8").reshape(-1, 6)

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
        """`analyse` for each position, which must have dice. If stopped, the list ends early."""
        options = {
            "plies": plies,
            "cubeful": cubeful,
            "candidates": candidates,
            "stop": stop,
        }
        return [
            ranking(raw)
            for part in self._many(
                "analyse_many", positions, options, progress, executor
            )
            for raw in part
        ]

    def _roll_out(
        self, position: Position, fixed: dict[str, Any], options: RolloutOptions
    ) -> Rollout:
        if unknown := set(options) - RolloutOptions.__optional_keys__:
            raise TypeError(f"a rollout has no option {min(unknown)!r}")
        settings = {
            "variance_reduction": True,
            "stop_at_database": True,
            **fixed,
            **options,
        }
        executor, progress, stop = (
            settings.pop(name, None) for name in ("executor", "progress", "stop")
        )
        if executor is None:
            return Rollout(
                self._engine.rollout(
                    position,
                    {**settings, "progress": adapted(progress, Rollout), "stop": stop},
                )
            )

        # A rollout that is stopped before it starts checks the options, and is the total of no trials.
        at_once = Stop()
        at_once.stop()
        total = Rollout(self._engine.rollout(position, {**settings, "stop": at_once}))
        recipe, first, target = (
            self.__getstate__(),
            settings.get("first_trial", 0),
            settings.get("target_error"),
        )
        end = first + settings["trials"]
        blocks = (
            {**settings, "first_trial": start, "trials": min(_BLOCK, end - start)}
            for start in range(first, end, _BLOCK)
        )
        for part in run_tasks(
            executor,
            _task,
            ((recipe, "rollout", position, block) for block in blocks),
            stop,
        ):
            total = total.merge(part)
            if progress is not None:
                progress(total)
            if target is not None and all(
                estimate.std_error <= target for estimate in total.estimates
            ):
                break
        return total

    def rollout(
        self,
        position: Position | str,
        trials: int = 1296,
        seed: int = 1,
        *,
        cubeful: bool = False,
        **options: Unpack[RolloutOptions],
    ) -> Rollout:
        """Plays the position out from before the roll. Like `evaluate`, it is cubeless unless asked.

        A seed gives the same result on any number of threads or machines. See `RolloutOptions` for the other options.
        """
        return self._roll_out(
            _position(position),
            {"trials": trials, "seed": seed, "cubeful": cubeful},
            options,
        )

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
        """Rolls out up to 64 plays with the same dice. A number stands for that many of the best plays at 2-ply."""
        position = _position(position, dice)
        if isinstance(plays, int):
            plays = [
                ranked.play
                for ranked in self.analyse(position, cubeful=cubeful, candidates=plays)[
                    :plays
                ]
            ]
        return self._roll_out(
            position,
            {"plays": list(plays), "trials": trials, "seed": seed, "cubeful": cubeful},
            options,
        )

    def rollout_cube(
        self,
        position: Position | str,
        trials: int = 1296,
        seed: int = 1,
        **options: Unpack[RolloutOptions],
    ) -> Rollout:
        """Rolls out no double and double/take with the same dice. The verdict is the result's `cube`."""
        return self._roll_out(
            _position(position), {"cube": True, "trials": trials, "seed": seed}, options
        )

    def review(
        self,
        match: Match,
        plies: int = 2,
        *,
        progress: Progress | None = None,
        stop: Stop | None = None,
    ) -> Review:
        """Judges every checker play and cube decision. `progress` gets the turns done and their total."""
        options = {
            "plies": plies,
            "cubeful": True,
            "progress": counted(progress),
            "stop": stop,
        }
        return Review(*self._engine.review(match._record, options))
