"""Measures oihan against GNU Backgammon, bgsage and the `minimax` crate.

It writes docs/peers.md and the chart on that page.
"""

import argparse
from collections.abc import Callable
from dataclasses import asdict, dataclass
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
# `ranking` is oihan ranking every play from Python, instead of only choosing one.
CUBEFUL = ("oihan", "gnubg", "ranking")
PLIES = range(3)

# The slow rows use only every fourth position.
SAMPLE_STEP = 4

Figure = dict[str, Any]
Player = Callable[[bg.Position], bg.Play]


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


def made_the_labels(engine: str, level: int | str) -> bool:
    """The suite's labels are bgsage's at 2-ply, so its loss there says nothing."""
    return engine == "bgsage" and level == 2


def bgsage_player(plies: int) -> Player:
    peer = Bgsage(f"{plies + 1}ply")
    return lambda position: peer.rank(position)[0]


def ranking_player(plies: int, cubeful: bool) -> Player:
    engine = bg.Engine()

    def play(position: bg.Position) -> bg.Play:
        return engine.analyse(position, plies=plies, cubeful=cubeful)[0].play

    return play


def score(suite: Path, engine: str, plies: int, cubeful: bool = False) -> Figure:
    player: Player | str
    if engine == "bgsage":
        player = bgsage_player(plies)
    elif engine == "ranking":
        player = ranking_player(plies, cubeful)
    else:
        player = f"{engine}:plies={plies},cubeful={str(cubeful).lower()}"
    return asdict(arena.score_suite(suite, player))


def minimax(part: str, milliseconds: int, count: int) -> Figure:
    return dict(cargo_bench("minimax_peer", part, milliseconds, count))


def jobs(suite: Path, sample: Path) -> dict[str, Callable[[], Figure]]:
    """How each figure is measured, by its name."""
    found: dict[str, Callable[[], Figure]] = {}
    for plies in PLIES:
        for engine in ENGINES:
            rows = sample if made_the_labels(engine, plies) else suite
            found[f"{engine}-{plies}"] = partial(score, rows, engine, plies)

    found["ranking-2"] = partial(score, suite, "ranking", 2)
    for engine in CUBEFUL:
        found[f"{engine}-cubeful"] = partial(score, sample, engine, 2, cubeful=True)

    found["speed"] = partial(minimax, "speed", milliseconds=200, count=20)
    for match in MATCHES:
        found[match.part] = partial(
            minimax, match.part, match.peer_milliseconds, match.games
        )
    return found


def measure(suite: Path, folder: Path, only: str) -> dict[str, Any]:
    folder.mkdir(parents=True, exist_ok=True)
    sample = folder / "sample.tsv"
    rows = suite.read_text().splitlines(keepends=True)
    sample.write_text("".join(rows[::SAMPLE_STEP]))

    return measure_each(jobs(suite, sample), folder, only)


def draw_chart(figures: dict[str, Figure], path: Path) -> None:
    plt.rcParams["svg.fonttype"] = "none"
    figure, axes = plt.subplots(figsize=(7, 4), layout="constrained")

    for engine in ENGINES:
        judged = [plies for plies in PLIES if not made_the_labels(engine, plies)]
        scores = [figures[f"{engine}-{plies}"] for plies in judged]
        milliseconds = [1000 * own["seconds_per_decision"] for own in scores]
        losses = [own["loss"]["mean"] for own in scores]

        axes.plot(milliseconds, losses, marker="o", label=engine)
        for plies, x, y in zip(judged, milliseconds, losses, strict=True):
            axes.annotate(
                f"{plies}-ply",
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


def suite_row(figures: dict[str, Figure], engine: str, level: int | str) -> str:
    own = figures[f"{engine}-{level}"]
    seconds = own["seconds_per_decision"]
    gnubg_seconds = figures[f"gnubg-{level}"]["seconds_per_decision"]

    # The labels are cubeless.
    if level == "cubeful" or made_the_labels(engine, level):
        loss = "not judged"
    else:
        mean = own["loss"]["mean"]
        loss = f"{mean:.5f} ± {own['loss']['high'] - mean:.5f}"

    return table_row(
        "2, cubeful" if level == "cubeful" else level,
        "oihan, `analyse` from Python" if engine == "ranking" else engine,
        own["positions"],
        loss,
        f"{1000 * seconds:.2f}",
        f"{seconds / gnubg_seconds:.3f}",
    )


def match_row(figures: dict[str, Figure], match: Match) -> str:
    return table_row(match.title, *match_cells(figures[match.part]))


def page(figures: dict[str, Figure]) -> str:
    suite = [suite_row(figures, engine, plies) for plies in PLIES for engine in ENGINES]
    suite.append(suite_row(figures, "ranking", 2))
    suite.extend(suite_row(figures, engine, "cubeful") for engine in CUBEFUL)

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

    figures = measure(options.suite, options.folder, options.only)
    if all(figures.values()):
        draw_chart(figures, ROOT / "docs/images/peers.svg")
        (ROOT / "docs/peers.md").write_text(page(figures), "utf-8")


if __name__ == "__main__":
    main()
