"""Measures the generic drivers against BitBully, two Rust crates and OpenSpiel.

It writes docs/search-peers.md.
"""

import argparse
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import mean, median
from typing import Any

import bitbully
import pyspiel
from figures import (
    ROOT,
    add_run_options,
    cargo,
    cargo_bench,
    match_cells,
    measure_each,
    processor,
    table_row,
)
from oihan import games, search
from openspiel_peer import EXPLORATION, mcts_bot

Figure = dict[str, Any]

# How many positions of each set are solved: fewer of the slow ones.
WITH_KNOWLEDGE = {
    "L3_R1": 500,
    "L2_R1": 500,
    "L2_R2": 500,
    "L1_R1": 500,
    "L1_R2": 100,
    "L1_R3": 5,
}
FROM_PLAIN_RULES = {"L3_R1": 500, "L2_R1": 500, "L2_R2": 50, "L1_R1": 500}

# `game-solver` searches only depth first, and does not finish these.
BEYOND_GAME_SOLVER = {"L1_R1"}

MATCH_MILLISECONDS = 4
MATCH_GAMES = 1000

SIMULATIONS = 200_000
MCTS_ROUNDS = 5

UR_DEPTHS = (5, 7)


@dataclass(frozen=True)
class Case:
    columns: str
    score: int


def read_cases(path: Path, count: int) -> list[Case]:
    rows = (line.split() for line in path.read_text().splitlines()[:count])
    return [Case(columns, int(score)) for columns, score in rows]


def solve_with_example(cases: list[Case]) -> Figure:
    example = ["--package", "oihan-games", "--example", "connect_four"]
    lines = "".join(f"{case.columns}\n" for case in cases)
    output = cargo("run", "--release", *example, stdin=lines)

    nodes = []
    seconds = []
    for case, line in zip(cases, output.splitlines(), strict=True):
        _, score, searched, microseconds = line.split()
        if int(score) != case.score:
            raise ValueError(f"oihan scores {case} as {score}")
        nodes.append(int(searched))
        seconds.append(int(microseconds) / 1e6)
    return {"nodes": mean(nodes), "seconds": mean(seconds)}


def solve_with_bitbully(cases: list[Case]) -> Figure:
    solver = bitbully.BitBully(opening_book=None)

    nodes = []
    seconds = []
    for case in cases:
        board = bitbully.Board([int(column) - 1 for column in case.columns])
        solver.reset_transposition_table()
        solver.reset_node_counter()

        started = time.perf_counter()
        solver.mtdf(board)
        seconds.append(time.perf_counter() - started)
        nodes.append(solver.get_node_counter())
    return {"nodes": mean(nodes), "seconds": mean(seconds)}


def solve_with_knowledge(path: Path, count: int) -> Figure:
    cases = read_cases(path, count)
    return {"oihan": solve_with_example(cases), "bitbully": solve_with_bitbully(cases)}


def bench(*arguments: object) -> Any:
    return cargo_bench("search", *arguments, games=False)


def solve_from_plain_rules(path: Path, count: int) -> Figure:
    solvers = ["oihan", "minimax"]
    if path.stem not in BEYOND_GAME_SOLVER:
        solvers.append("game-solver")
    return dict(bench("solve", path.resolve(), count, *solvers))


def openspiel_simulations_a_second() -> float:
    game = pyspiel.load_game("connect_four")
    bot = mcts_bot(game, SIMULATIONS)

    started = time.perf_counter()
    root = bot.mcts_search(game.new_initial_state())
    return float(root.explore_count / (time.perf_counter() - started))


def simulations_a_second_from_python(*, hints: bool) -> float:
    game = games.ConnectFour(hints=hints)

    started = time.perf_counter()
    report = search.mcts(game, game.start, SIMULATIONS, exploration=EXPLORATION)
    return report.nodes / (time.perf_counter() - started)


def simulations_a_second() -> Figure:
    contenders: dict[str, Callable[[], float]] = {
        "mcts_one": partial(bench, "mcts", SIMULATIONS, 1),
        "mcts_two": partial(bench, "mcts", SIMULATIONS, 2),
        "mcts_python": partial(simulations_a_second_from_python, hints=True),
        "mcts_plain": partial(simulations_a_second_from_python, hints=False),
        "mcts_openspiel": openspiel_simulations_a_second,
    }
    rounds = [
        {name: run() for name, run in contenders.items()} for _ in range(MCTS_ROUNDS)
    ]
    return {name: median(rates[name] for rates in rounds) for name in contenders}


def jobs(sets: Path) -> dict[str, Callable[[], Figure]]:
    """How each figure is measured, by its name."""
    found: dict[str, Callable[[], Figure]] = {}
    for name, count in WITH_KNOWLEDGE.items():
        path = sets / f"{name}.txt"
        found[f"knowledge-{name}"] = partial(solve_with_knowledge, path, count)
    for name, count in FROM_PLAIN_RULES.items():
        path = sets / f"{name}.txt"
        found[f"plain-{name}"] = partial(solve_from_plain_rules, path, count)

    match = partial(bench, "match", MATCH_MILLISECONDS, MATCH_GAMES)
    found["match"] = match
    found["match-reductions"] = partial(match, "reductions")
    found["mcts"] = simulations_a_second
    for depth in UR_DEPTHS:
        found[f"star-{depth}"] = partial(bench, "star", depth)
    return found


def milliseconds(seconds: float) -> str:
    """With three digits, or all those before the point."""
    return f"{1000 * seconds:.3g}" if seconds < 1 else f"{1000 * seconds:,.0f}"


def knowledge_row(name: str, figure: Figure) -> str:
    ours = figure["oihan"]
    theirs = figure["bitbully"]
    return table_row(
        name,
        WITH_KNOWLEDGE[name],
        f"{ours['nodes']:,.0f}",
        milliseconds(ours["seconds"]),
        f"{theirs['nodes']:,.0f}",
        milliseconds(theirs["seconds"]),
        f"{ours['seconds'] / theirs['seconds']:.2f}",
    )


def plain_row(name: str, seconds: Figure) -> str:
    def against(peer: str) -> str:
        if peer not in seconds:
            return "does not finish"
        return f"{seconds['oihan'] / seconds[peer]:.2f}"

    own_time = milliseconds(seconds["oihan"])
    ratios = [against("minimax"), against("game-solver")]
    return table_row(name, FROM_PLAIN_RULES[name], own_time, *ratios)


def star_row(depth: int, seconds: Figure) -> str:
    ratios = [seconds[star] / seconds["FullWidth"] for star in ("Star1", "Star2")]
    return table_row(depth, *(f"{ratio:.2f}" for ratio in ratios))


def page(figures: dict[str, Figure]) -> str:
    knowledge = [
        knowledge_row(name, figures[f"knowledge-{name}"]) for name in WITH_KNOWLEDGE
    ]
    plain = [plain_row(name, figures[f"plain-{name}"]) for name in FROM_PLAIN_RULES]
    star = [star_row(depth, figures[f"star-{depth}"]) for depth in UR_DEPTHS]

    template = (ROOT / "benches/search_peers.template.md").read_text("utf-8")
    return template.format(
        processor=processor(),
        knowledge="\n".join(knowledge),
        plain="\n".join(plain),
        match=table_row("None", *match_cells(figures["match"])),
        reduced=table_row("Reductions", *match_cells(figures["match-reductions"])),
        star="\n".join(star),
        **{name: f"{round(rate, -3):,.0f}" for name, rate in figures["mcts"].items()},
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "sets", type=Path, help="the folder of Connect Four test sets, as L2_R2.txt"
    )
    add_run_options(parser, "search-peers")
    options = parser.parse_args()

    figures = measure_each(jobs(options.sets), options.folder, options.only)
    if all(figures.values()):
        (ROOT / "docs/search-peers.md").write_text(page(figures), "utf-8")


if __name__ == "__main__":
    main()
