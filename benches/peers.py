"""Measures oihan against GNU Backgammon, bgsage and the `minimax` crate, and writes docs/peers.md with its chart."""

import argparse
import json
import platform
import re
import subprocess
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import bgsage
import matplotlib.pyplot as plt
from oihan import arena
from oihan import backgammon as bg

ROOT = Path(__file__).resolve().parents[1]
ENGINES = ("oihan", "gnubg", "bgsage")
CUBEFUL = ("oihan", "gnubg", "ranking")
# The part of minimax_peer, its row, the peer's milliseconds a move, and the games.
MATCHES = [
    ("handmade", "Baso Xake, both with the hand-made evaluation", 10, 200),
    ("network", "Baso Xake, oihan with its network", 4, 400),
    ("tenth", "The same, oihan with a tenth of the time", 10, 400),
    ("connect-four", "Connect Four, the same evaluation", 4, 400),
]


def bgsage_player(plies: int) -> Callable[[bg.Position], bg.Play]:
    # bgsage counts plies from 1, and keeps the opponent's bar in place 0.
    analyser = bgsage.BgBotAnalyzer(
        eval_level=f"{plies + 1}ply", cubeful=False, parallel_threads=1
    )

    def as_list(own: tuple[int, ...], other: tuple[int, ...]) -> list[int]:
        return [
            other[25],
            *(own[point] - other[25 - point] for point in range(1, 25)),
            own[25],
        ]

    def play(position: bg.Position) -> bg.Play:
        best = list(
            analyser.checker_play(
                as_list(*position.checkers), *position.dice, jacoby=False
            )
            .moves[0]
            .board
        )
        return next(
            play
            for play in position.legal_plays()
            if as_list(*position.after(play).checkers[::-1]) == best
        )

    return play


def score(suite: Path, engine: str, plies: int, cubeful: bool) -> dict[str, Any]:
    ours = bg.Engine()
    players: dict[str, Callable[[], Any]] = {
        "oihan": lambda: f"oihan:plies={plies},cubeful={str(cubeful).lower()}",
        "ranking": lambda: (
            lambda position: (
                ours.analyse(position, plies=plies, cubeful=cubeful)[0].play
            )
        ),
        "gnubg": lambda: f"gnubg:plies={plies},cubeful={str(cubeful).lower()}",
        "bgsage": lambda: bgsage_player(plies),
    }
    return asdict(arena.score_suite(suite, players[engine]()))


def minimax(part: str, milliseconds: int, count: int) -> dict[str, Any]:
    command = [
        "cargo",
        "bench",
        "--quiet",
        "--bench",
        "minimax_peer",
        "--",
        part,
        str(milliseconds),
        str(count),
    ]
    return dict(
        json.loads(
            subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout
        )
    )


def measure(suite: Path, folder: Path, only: str) -> dict[str, Any]:
    """Each figure is kept in `folder` as it is finished, so that an interrupted run can go on."""
    sample = folder / "sample.tsv"
    sample.write_text("".join(suite.read_text().splitlines(keepends=True)[::4]))
    jobs: dict[str, Callable[[], dict[str, Any]]] = {}
    for plies in range(3):
        for engine in ENGINES:
            rows = sample if (engine, plies) == ("bgsage", 2) else suite
            jobs[f"{engine}-{plies}"] = lambda rows=rows, engine=engine, plies=plies: (
                score(rows, engine, plies, False)
            )
    jobs["ranking-2"] = lambda: score(suite, "ranking", 2, False)
    for engine in CUBEFUL:
        jobs[f"{engine}-cubeful"] = lambda engine=engine: score(sample, engine, 2, True)
    jobs["speed"] = lambda: minimax("speed", 200, 20)
    for part, _, milliseconds, games in MATCHES:
        jobs[part] = lambda arguments=(part, milliseconds, games): minimax(*arguments)

    figures = {}
    for name, job in jobs.items():
        path = folder / f"{name}.json"
        if not path.exists() and re.search(only, name):
            print("measuring", name, flush=True)
            path.with_suffix(".part").write_text(json.dumps(job()))
            path.with_suffix(".part").replace(path)
        figures[name] = json.loads(path.read_text()) if path.exists() else None
    return figures


def draw_chart(figures: dict[str, Any], path: Path) -> None:
    plt.rcParams["svg.fonttype"] = "none"
    figure, axes = plt.subplots(figsize=(7, 4), layout="constrained")
    for engine in ENGINES:
        # bgsage at 2-ply made the labels, so its loss there says nothing.
        scores = [
            figures[f"{engine}-{plies}"]
            for plies in range(2 if engine == "bgsage" else 3)
        ]
        points = [
            (1000 * own["seconds_per_decision"], own["loss"]["mean"]) for own in scores
        ]
        axes.plot(*zip(*points, strict=True), marker="o", label=engine)
        for plies, point in enumerate(points):
            axes.annotate(
                f"{plies}-ply",
                point,
                textcoords="offset points",
                xytext=(5, 5),
                fontsize=8,
            )
    axes.set(
        xscale="log",
        xlabel="Milliseconds a decision, one thread",
        ylabel="Equity lost a decision",
        ylim=(0, None),
    )
    axes.legend()
    figure.savefig(path, metadata={"Date": None})


def processor() -> str:
    details = Path("/proc/cpuinfo")
    found = (
        re.search(r"model name\s*: (.*)", details.read_text())
        if details.exists()
        else None
    )
    return found[1] if found else platform.machine()


def page(figures: dict[str, Any]) -> str:
    def suite_row(engine: str, level: object) -> str:
        own, gnubg = figures[f"{engine}-{level}"], figures[f"gnubg-{level}"]
        loss, time = own["loss"], own["seconds_per_decision"]
        shown = f"{loss['mean']:.5f} ± {loss['high'] - loss['mean']:.5f}"
        if level == "cubeful" or (engine, level) == ("bgsage", 2):
            shown = "not judged"
        plies = "2, cubeful" if level == "cubeful" else level
        name = "oihan, `analyse` from Python" if engine == "ranking" else engine
        ratio = time / gnubg["seconds_per_decision"]
        return f"| {plies} | {name} | {own['positions']} | {shown} | {1000 * time:.2f} | {ratio:.3f} |"

    def match_row(part: str, title: str, milliseconds: int, games: int) -> str:
        own = figures[part]["matchups"][0]
        share, times = (
            own["score"],
            " and ".join(
                f"{1000 * seconds:.1f}" for seconds in own["seconds_per_move"]
            ),
        )
        result = f"{share['mean']:.1%} ({share['low']:.1%} to {share['high']:.1%})"
        return f"| {title} | {times} | +{own['wins']} ={own['draws']} −{own['losses']} | {result} |"

    suite_rows = [suite_row(engine, plies) for plies in range(3) for engine in ENGINES]
    suite_rows += [
        suite_row("ranking", 2),
        *(suite_row(engine, "cubeful") for engine in CUBEFUL),
    ]
    speed = {name: f"{value / 1e6:.2f}" for name, value in figures["speed"].items()}
    template = (ROOT / "benches/peers.template.md").read_text("utf-8")
    return template.format(
        processor=processor(),
        suite="\n".join(suite_rows),
        matches="\n".join(match_row(*row) for row in MATCHES),
        **speed,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "suite", type=Path, help="checker plays with their losses, as for `oihan suite`"
    )
    parser.add_argument(
        "--folder",
        type=Path,
        default=ROOT / "runs/peers",
        help="where figures are kept; empty it to measure again",
    )
    parser.add_argument(
        "--only",
        default="",
        help="measure only the figures whose names match this pattern",
    )
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    figures = measure(options.suite, options.folder, options.only)
    if all(figures.values()):
        draw_chart(figures, ROOT / "docs/images/peers.svg")
        (ROOT / "docs/peers.md").write_text(page(figures), "utf-8")


if __name__ == "__main__":
    main()
