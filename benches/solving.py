"""Measures the solver at Othello, and the table of Ur.

It prints the figures of docs/solving.md, and leaves out those whose input is not given.
"""

import argparse
import random
import resource
import shlex
import subprocess
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import mean, stdev
from typing import Any

from figures import add_run_options, measure_each
from oihan import games, search

OTHELLO_PROBLEMS = range(40, 50)

SLICE_NODES = 2000
SLICED_COLUMNS = "4444441233"

UR_LEARNING_SECONDS = 300
UR_GAMES = 500


def read_problems(path: Path) -> dict[str, int]:
    """A line has a problem's number, its position and its score."""
    rows = (line.split("\t") for line in path.read_text().splitlines())
    return {row[1]: int(row[2]) for row in rows if int(row[0]) in OTHELLO_PROBLEMS}


def seconds_to_solve(problems: dict[str, int], threads: int) -> float:
    game = games.Othello()
    started = time.perf_counter()
    for position, score in problems.items():
        value = search.solve(game, game.parse_position(position), threads=threads).value
        if value != score:
            raise ValueError(f"oihan scores {position} as {value}")
    return time.perf_counter() - started


def othello(folder: Path, path: Path, peer: str) -> str:
    problems = read_problems(path)
    positions = folder.resolve() / "problems.txt"
    positions.write_text("".join(f"{position}\n" for position in problems))

    started = time.perf_counter()
    command = [word.format(positions=positions) for word in shlex.split(peer)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    theirs = time.perf_counter() - started

    one, two = (seconds_to_solve(problems, threads) for threads in (1, 2))
    return (
        f"{one:.1f} s, which is {one / theirs:.2f} of the peer's; "
        f"two threads are {one / two:.2f} times as fast"
    )


def slices() -> str:
    game = games.ConnectFour(hints=False)
    state = game.parse_position(SLICED_COLUMNS)
    memory = search.Memory()

    nodes = 0
    while True:
        report = search.solve(game, state, nodes=SLICE_NODES, memory=memory)
        nodes += report.nodes
        if report.proved:
            return f"{nodes / search.solve(game, state).nodes:.2f} times the nodes"


def ur_table(folder: Path) -> search.Table:
    table = search.retrograde(games.Ur(), games.Ur().start, file=folder / "ur.table")
    assert table is not None
    return table


def ur(folder: Path) -> str:
    (folder / "ur.table").unlink(missing_ok=True)
    started = time.process_time()
    table = ur_table(folder)

    seconds = time.process_time() - started
    gigabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    chance = (1 + table[games.Ur().start].value) / 2
    return (
        f"{chance:.7%} within {table.error / 2:.1e}, of {len(table):,} positions, "
        f"in {seconds:.0f} core-seconds and {gigabytes:.1f} GB"
    )


def chance_lost(table: search.Table, model: search.Model | None, seed: int) -> float:
    """What one player's moves give away in a game against itself, at a depth of 1."""
    game = games.Ur()
    dice = random.Random(seed)

    def worth(state: Any, move: str) -> float:
        child = game.play(state, move)
        return table[child].value * (-1) ** (game.player(child) != game.player(state))

    lost = 0.0
    state = game.start
    while game.outcome(state) is None:
        rolls = game.rolls(state)
        [roll] = dice.choices(list(rolls), list(rolls.values()))
        move = search.expectiminimax(game, state, roll, depth=1, evaluator=model).move
        lost += worth(state, table.best_move(state, roll)) - worth(state, move)
        state = game.play(state, move)

    # A value runs from -1 to 1, and there are two players.
    return lost / 4


def ur_model(folder: Path) -> dict[str, str]:
    table = ur_table(folder)
    model = search.learn(games.Ur(), time=UR_LEARNING_SECONDS, threads=1)

    figures = {}
    for name, evaluator in {"learnt": model, "hand-made": None}.items():
        losses = [chance_lost(table, evaluator, seed) for seed in range(UR_GAMES)]
        margin = 1.96 * stdev(losses) / UR_GAMES**0.5
        figures[name] = f"{mean(losses):.4%} ± {margin:.4%} of winning chance a game"
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--problems", type=Path, help="the FFO problems, with tabs")
    parser.add_argument(
        "--othello",
        metavar="COMMAND",
        help="a program that solves the file {positions} on one thread",
    )
    add_run_options(parser, "solving")
    options = parser.parse_args()

    folder = options.folder
    jobs: dict[str, Callable[[], Any]] = {
        "slices": slices,
        "ur-table": partial(ur, folder),
        "ur-model": partial(ur_model, folder),
    }
    if options.problems and options.othello:
        jobs["othello"] = partial(othello, folder, options.problems, options.othello)

    for name, figure in measure_each(jobs, folder, options.only).items():
        print(f"{name}: {figure or 'not measured'}")


if __name__ == "__main__":
    main()
