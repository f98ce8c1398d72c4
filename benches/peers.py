"""Measures oihan against GNU Backgammon, bgsage and the `minimax` crate.

It writes docs/peers.md and the chart on that page.
"""

import argparse
import math
import statistics
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
from bgsage_peer import Bgsage
from figures import (
    ROOT,
    add_run_options,
    cargo_bench,
    match_cells,
    measure_each,
    processor,
    table_row,
)
from oihan import arena
from oihan import backgammon as bg

ENGINES = ("oihan", "gnubg", "bgsage")

# oihan ranking every play from Python, instead of only choosing one.
RANKING = "oihan, `analyse` from Python"

# The engines take turns on this many parts of the suite, so that the machine's drift
# touches them alike.
PARTS = 20

Figure = dict[str, Any]
Player = Callable[[bg.Position], bg.Play]


@dataclass(frozen=True)
class Level:
    """Some engines at one depth, on every `step`th position of the suite."""

    engines: tuple[str, ...]
    plies: int
    cubeful: bool = False
    step: int = 1

    @property
    def title(self) -> str:
        return f"{self.plies}, cubeful" if self.cubeful else str(self.plies)

    def is_judged(self, engine: str) -> bool:
        """The suite's labels are cubeless, and are bgsage's own at 2-ply."""
        return not self.cubeful and (engine, self.plies) != ("bgsage", 2)


LEVELS = {
    "0-ply": Level(ENGINES, 0),
    "1-ply": Level(ENGINES, 1),
    "2-ply": Level((*ENGINES, RANKING), 2),
    "cubeful": Level(("oihan", "gnubg", RANKING), 2, cubeful=True, step=4),
}


@dataclass(frozen=True)
class Match:
    """A match against the `minimax` crate, which `minimax_peer` knows as `part`."""

    part: str
    title: str
    peer_milliseconds: int
    games: int


MATCHES = [
    Match("handmade", "Baso Xake, both with the hand-made evaluation", 10, 200),
    Match("network", "Baso Xake, oihan with its network", 4, 400),
    Match("tenth", "The same, oihan with a tenth of the time", 10, 400),
]


def bgsage_player(plies: int) -> Player:
    peer = Bgsage(f"{plies + 1}ply")
    return lambda position: peer.rank(position)[0]


def ranking_player(plies: int, cubeful: bool) -> Player:
    engine = bg.Engine()

    def play(position: bg.Position) -> bg.Play:
        return engine.analyse(position, plies=plies, cubeful=cubeful)[0].play

    return play


def player_for(engine: str, level: Level) -> Player | str:
    if engine == "bgsage":
        return bgsage_player(level.plies)
    if engine == RANKING:
        return ranking_player(level.plies, level.cubeful)
    return f"{engine}:plies={level.plies},cubeful={str(level.cubeful).lower()}"


def pooled(scores: list[arena.SuiteScore]) -> Figure:
    """One engine's scores on parts of equal size, as one."""
    margins = [score.loss.high - score.loss.mean for score in scores]
    return {
        "positions": sum(score.positions for score in scores),
        "seconds": statistics.mean(score.seconds_per_decision for score in scores),
        "loss": statistics.mean(score.loss.mean for score in scores),
        "margin": math.hypot(*margins) / len(scores),
    }


def score_level(suite: Path, level: Level) -> Figure:
    """Each engine's figures, by its name."""
    rows = suite.read_text().splitlines(keepends=True)[:: level.step]
    players = {engine: player_for(engine, level) for engine in level.engines}

    scores: dict[str, list[arena.SuiteScore]] = {engine: [] for engine in players}
    with tempfile.TemporaryDirectory() as folder:
        part = Path(folder, "part.tsv")
        for first in range(PARTS):
            part.write_text("".join(rows[first::PARTS]))
            for engine, player in players.items():
                scores[engine].append(arena.score_suite(part, player))

    return {engine: pooled(parts) for engine, parts in scores.items()}


def minimax(part: str, milliseconds: int, count: int) -> Figure:
    return dict(cargo_bench("minimax_peer", part, milliseconds, count))


def jobs(suite: Path) -> dict[str, Callable[[], Figure]]:
    """How each figure is measured, by its name."""
    found: dict[str, Callable[[], Figure]] = {}
    for name, level in LEVELS.items():
        found[name] = partial(score_level, suite, level)

    found["speed"] = partial(minimax, "speed", milliseconds=200, count=20)
    for match in MATCHES:
        found[match.part] = partial(
            minimax, match.part, match.peer_milliseconds, match.games
        )
    return found


def draw_chart(figures: dict[str, Figure], path: Path) -> None:
    plt.rcParams["svg.fonttype"] = "none"
    figure, axes = plt.subplots(figsize=(7, 4), layout="constrained")

    for engine in ENGINES:
        judged = [name for name, level in LEVELS.items() if level.is_judged(engine)]
        scores = [figures[name][engine] for name in judged]
        milliseconds = [1000 * own["seconds"] for own in scores]
        losses = [own["loss"] for own in scores]

        axes.plot(milliseconds, losses, marker="o", label=engine)
        for name, x, y in zip(judged, milliseconds, losses, strict=True):
            axes.annotate(
                name,
                (x, y),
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


def suite_row(level: Level, scores: Figure, engine: str) -> str:
    own = scores[engine]
    loss = f"{own['loss']:.5f} ± {own['margin']:.5f}"

    return table_row(
        level.title,
        engine,
        own["positions"],
        loss if level.is_judged(engine) else "not judged",
        f"{1000 * own['seconds']:.2f}",
        f"{own['seconds'] / scores['gnubg']['seconds']:.3f}",
    )


def match_row(figures: dict[str, Figure], match: Match) -> str:
    return table_row(match.title, *match_cells(figures[match.part]))


def page(figures: dict[str, Figure]) -> str:
    suite = [
        suite_row(level, figures[name], engine)
        for name, level in LEVELS.items()
        for engine in level.engines
    ]
    matches = [match_row(figures, match) for match in MATCHES]
    millions = {name: f"{rate / 1e6:.2f}" for name, rate in figures["speed"].items()}

    template = (ROOT / "benches/peers.template.md").read_text("utf-8")
    return template.format(
        processor=processor(),
        suite="\n".join(suite),
        matches="\n".join(matches),
        **millions,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "suite", type=Path, help="checker plays with their losses, as for `oihan suite`"
    )
    add_run_options(parser, "peers")
    options = parser.parse_args()

    figures = measure_each(jobs(options.suite), options.folder, options.only)
    if all(figures.values()):
        draw_chart(figures, ROOT / "docs/images/peers.svg")
        (ROOT / "docs/peers.md").write_text(page(figures), "utf-8")


if __name__ == "__main__":
    main()
