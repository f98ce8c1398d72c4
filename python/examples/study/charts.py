"""The study's chart."""

from pathlib import Path

import matplotlib.pyplot as plt
from oihan.baso.study import gain

from study.stages import Study

# Each line is moved this much along the axis, so that the intervals do not overlap.
SHIFT = 1.06


def draw_gains(study: Study, path: Path) -> None:
    plt.rcParams["svg.fonttype"] = "none"
    plt.rcParams["svg.hashsalt"] = "oihan"
    figure, axes = plt.subplots(figsize=(7, 3.6), layout="constrained")

    for index, (name, ladder) in enumerate(study.ladders.items()):
        gains = [gain(pairs) for pairs in ladder.values()]
        axes.errorbar(
            [nodes * SHIFT ** (index - 1) for nodes in ladder],
            [each.value for each in gains],
            [each.margin for each in gains],
            marker="o",
            capsize=3,
            label=name,
        )

    axes.axhline(0, color="grey", linewidth=0.5)
    axes.set(xscale="log", xlabel="Nodes a move, against half as many")
    axes.set(ylabel="Gain in Elo")
    axes.legend()
    figure.savefig(path, metadata={"Date": None})
