"""Measures the deep level against 2-ply and against bgsage's `truncated2`.

Each judge favours its own maker, so there are two sets of cubeless money decisions:
close ones from the engine's own games, labelled by its own long rollouts, and any suite
that is given. In the first, a player ranks all legal plays, and is scored on the first
that has a label. A suite may leave out the best play of a roll, so there a player
compares only the labelled ones. Every player has one thread.

The whole takes hours. Everything is kept in the folder as it is finished, so the same
command goes on after an interruption. After a change to the engine, delete
`FOLDER/answers/deep` and `FOLDER/answers/2-ply`; the labels can stay.
"""

import argparse
import functools
import json
import os
import random
import statistics
import time
import zlib
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Protocol

from oihan import backgammon as bg

PLAYERS = ("2-ply", "deep", "truncated2")

# A decision is close if 2-ply has its two best plays within this of each other.
CLOSE = 0.02
# The plays that are labelled: at most this many, within this of the best at 2-ply.
MOST_PLAYS = 4
PLAY_MARGIN = 0.06
# Decisions of one game are alike, so only this share of its turns is looked at.
SAMPLED_TURNS = 0.2

# How the labels are rolled out. The seed is not that of the deep level's own dice.
LABEL_SEED = 2024
LABEL_TURNS_AT_2_PLY = 2
HOPELESS_ERRORS = 4.0

# Standard errors on each side of a 95% interval.
INTERVAL = 1.96


class Analyst(Protocol):
    """Puts plays in order, best first: all that are legal, or only those given."""

    def rank(self, position: bg.Position) -> list[bg.Play]: ...

    def compare(self, position: bg.Position, plays: list[bg.Play]) -> list[bg.Play]: ...


class Oihan:
    def __init__(self, level: str) -> None:
        engine = bg.Engine(threads=1)
        self._analyse = functools.partial(engine.analyse, level=level, cubeful=False)

    def rank(self, position: bg.Position) -> list[bg.Play]:
        return [ranked.play for ranked in self._analyse(position)]

    def compare(self, position: bg.Position, plays: list[bg.Play]) -> list[bg.Play]:
        return [ranked.play for ranked in self._analyse(position, plays=plays)]


@dataclass(frozen=True)
class Decision:
    """A position with dice, and the loss of some plays, by the ID of their results."""

    position: bg.Position
    losses: dict[str, float]
    # The plays to choose among, if not all that are legal.
    plays: list[bg.Play] | None = None

    def file_name(self) -> str:
        """A suite can have one position twice, with different plays."""
        stem = file_stem(self.position)
        if self.plays is None:
            return f"{stem}.json"

        checksum = zlib.crc32(" ".join(sorted(self.losses)).encode())
        return f"{stem}-{checksum:08x}.json"


@dataclass(frozen=True)
class Answer:
    """A player's ranking, as the IDs of the results, and the processor time taken."""

    results: list[str]
    seconds: float

    def loss(self, decision: Decision) -> float:
        labelled = (result for result in self.results if result in decision.losses)
        return decision.losses[next(labelled)]


def file_stem(position: bg.Position) -> str:
    assert position.dice is not None
    high, low = position.dice
    return f"{position.position_id.replace('/', '_')}-{high}{low}"


def result_id(position: bg.Position, play: bg.Play) -> str:
    return position.after(play).position_id


def kept(path: Path, work: Callable[[], Any]) -> Any:
    """The result of `work`, which is done only if the file does not have it yet."""
    if not path.exists():
        print("working on", path, flush=True)
        path.parent.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_suffix(".part")
        unfinished.write_text(json.dumps(work()))
        unfinished.replace(path)
    return json.loads(path.read_text())


def close_positions(engine: bg.Engine) -> Iterator[bg.Position]:
    """Close decisions with contact, from seeded games at 0-ply."""
    lots = random.Random(1)
    position = bg.Position()
    while True:
        position = position.with_dice((lots.randint(1, 6), lots.randint(1, 6)))
        if lots.random() < SAMPLED_TURNS:
            ranking = engine.analyse(position, plies=2, cubeful=False)
            if len(ranking) > 1 and ranking[0].equity - ranking[1].equity < CLOSE:
                yield position

        position = position.after(engine.best_play(position, plies=0, cubeful=False))
        if not position.has_contact:
            position = bg.Position()


def choose_positions(engine: bg.Engine, count: int) -> list[str]:
    found = close_positions(engine)
    distinct: dict[str, str] = {}
    while len(distinct) < count:
        position = next(found)
        distinct[file_stem(position)] = position.xgid
    return list(distinct.values())


def roll_out(
    engine: bg.Engine, position: bg.Position, trials: int, file: Path
) -> dict[str, float]:
    """The loss of each play that is in the running, by rollouts to the game's end."""
    ranking = engine.analyse(position, plies=2, cubeful=False, candidates=MOST_PLAYS)
    floor = ranking[0].equity - PLAY_MARGIN
    plays = [ranked.play for ranked in ranking[:MOST_PLAYS] if ranked.equity >= floor]

    estimates = engine.rollout_plays(
        position,
        plays,
        trials=trials,
        seed=LABEL_SEED,
        cubeful=False,
        first_turns=LABEL_TURNS_AT_2_PLY,
        drop_hopeless=HOPELESS_ERRORS,
        file=file,
    ).estimates
    return {
        result_id(position, estimate.play): estimates[0].equity - estimate.equity
        for estimate in estimates
        if estimate.play is not None
    }


def own_decisions(folder: Path, count: int, trials: int) -> list[Decision]:
    engine = bg.Engine(threads=os.cpu_count() or 1)
    choose = functools.partial(choose_positions, engine, count)

    decisions = []
    for xgid in kept(folder / f"positions-{count}.json", choose):
        position = bg.Position(xgid)
        stem = file_stem(position)
        rollout = folder / "labels" / f"{stem}.rollout"
        label = functools.partial(roll_out, engine, position, trials, rollout)
        losses = kept(folder / "labels" / f"{stem}-{trials}.json", label)
        decisions.append(Decision(position, losses))
    return decisions


def read_suite(path: Path) -> list[Decision]:
    """Lines of a position ID, dice, and `resultID=loss` for some plays."""
    decisions = []
    for line in path.read_text().splitlines():
        position_id, dice, *labels = line.split()
        pairs = (label.split("=") for label in labels)
        losses = {result: float(loss) for result, loss in pairs}

        position = bg.Position(position_id).with_dice(dice)
        legal = position.legal_plays()
        plays = [play for play in legal if result_id(position, play) in losses]
        is_complete = len(plays) == len(legal)
        decisions.append(Decision(position, losses, None if is_complete else plays))
    return decisions


@functools.cache
def analyst_for(player: str) -> Analyst:
    if player == "truncated2":
        # Imported here, so that the other players can be measured without bgsage.
        from bgsage_peer import Bgsage

        return Bgsage(player)
    return Oihan(player)


def ask(player: str, decision: Decision) -> dict[str, Any]:
    analyst = analyst_for(player)
    position = decision.position

    started = time.process_time()
    if decision.plays is None:
        plays = analyst.rank(position)
    else:
        plays = analyst.compare(position, decision.plays)
    seconds = time.process_time() - started

    return asdict(Answer([result_id(position, play) for play in plays], seconds))


def answer(folder: Path, player: str, decision: Decision) -> Answer:
    path = folder / "answers" / player / decision.file_name()
    return Answer(**kept(path, functools.partial(ask, player, decision)))


def mean_with_interval(numbers: list[float]) -> str:
    error = statistics.stdev(numbers) / len(numbers) ** 0.5
    return f"{statistics.mean(numbers):.5f} ± {INTERVAL * error:.5f}"


def table(folder: Path, decisions: list[Decision], players: list[str]) -> str:
    """Each player's loss and time, and both against those of the deep level."""
    # The players take turns, so that the machine's drift touches them alike.
    losses: dict[str, list[float]] = {player: [] for player in players}
    seconds: dict[str, float] = dict.fromkeys(players, 0.0)
    for decision in decisions:
        for player in players:
            given = answer(folder, player, decision)
            losses[player].append(given.loss(decision))
            seconds[player] += given.seconds

    lines = [
        "| Player | Loss a decision | More than deep's | Seconds | Times deep's |",
        "|---|---|---|---|---|",
    ]
    for player in players:
        pairs = zip(losses[player], losses["deep"], strict=True)
        cells = [
            player,
            mean_with_interval(losses[player]),
            mean_with_interval([own - deep for own, deep in pairs]),
            f"{seconds[player] / len(decisions):.3f}",
            f"{seconds[player] / seconds['deep']:.3g}",
        ]
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("folder", type=Path, help="where the work is kept")
    add("--decisions", type=int, default=200, help="close decisions to label (200)")
    add("--trials", type=int, default=5184, help="trials for each label (5184)")
    add("--suite", type=Path, help="a file of decisions that others have labelled")
    add("--every", type=int, default=1, help="use only every Nth line of the suite")
    add("--without-bgsage", action="store_true", help="leave the slowest player out")
    return parser.parse_args()


def main() -> None:
    options = parse_arguments()
    players = list(PLAYERS[:-1] if options.without_bgsage else PLAYERS)

    sets = {}
    if options.decisions > 0:
        sets["Own rollouts"] = own_decisions(
            options.folder, options.decisions, options.trials
        )
    if options.suite is not None:
        sets[options.suite.name] = read_suite(options.suite)[:: options.every]

    tables = {name: table(options.folder, sets[name], players) for name in sets}
    for name, decisions in sets.items():
        print(f"\n{name}: {len(decisions)} decisions, with 95% intervals\n")
        print(tables[name])


if __name__ == "__main__":
    main()
