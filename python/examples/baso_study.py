"""How deep is Baso Xake? Plays a few thousand games and writes docs/baso-study.md with its charts.

It uses only the public API, and needs matplotlib. Effort is counted in nodes, so every figure repeats on any machine.
"""

import argparse
import math
import random
from collections.abc import Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from numpy.typing import NDArray
from oihan import arena, baso

START = "srwbbwrs/pppppppp/8/8/8/8/PPPPPPPP/SRWBBWRS"
ARMIES = {
    "No squirrels": "1rwbbwr1/pppppppp/8/8/8/8/PPPPPPPP/1RWBBWR1",
    "Four pawns": "srwbbwrs/2pppp2/8/8/8/8/2PPPP2/SRWBBWRS",
    "Animals in front": "pppppppp/srwbbwrs/8/8/8/8/SRWBBWRS/PPPPPPPP",
}
PIECES = {"P": "Pawn", "S": "Squirrel", "R": "Rabbit", "W": "Wolf", "B": "Bear"}
# Nodes a move, and games at that effort.
EFFORTS = {500: 600, 2000: 300, 8000: 120, 32000: 50}
LADDER = [500, 1000, 2000, 4000, 8000]
RANDOM_PLIES = 6


@dataclass(frozen=True)
class Game:
    white_score: float
    plies: int
    branching: float
    could_promote: int
    promoted: int


def play(placement: str, nodes: int, seed: int) -> Game:
    """The engine against itself, after a few random moves."""
    rng, engine, board = (
        random.Random(seed),
        baso.Engine(table_mb=2),
        baso.Board(f"{placement} w"),
    )
    choices, could_promote, promoted = 0, 0, 0
    while (outcome := board.outcome) is None:
        legal = board.legal_moves
        if len(board.moves) < RANDOM_PLIES:
            move = rng.choice(sorted(legal))
        else:
            move = engine.play(board, nodes=nodes)
            same_step = (other for other in legal if str(other)[:4] == str(move)[:4])
            could_promote += any(other.promotion for other in same_step)
            promoted += move.promotion is not None
        choices += len(legal)
        board.push(move)
    score = {baso.Colour.WHITE: 1.0, None: 0.5, baso.Colour.BLACK: 0.0}[outcome.winner]
    return Game(
        score, len(board.moves), choices / len(board.moves), could_promote, promoted
    )


def play_many(pool: Executor, placements: Sequence[str], nodes: int) -> list[Game]:
    print(f"{len(placements)} games at {nodes} nodes", flush=True)
    return list(
        pool.map(play, placements, [nodes] * len(placements), range(len(placements)))
    )


def mean(values: Sequence[float]) -> tuple[float, float]:
    """The mean, and half the width of its 95% interval."""
    return float(np.mean(values)), 1.96 * float(np.std(values, ddof=1)) / math.sqrt(
        len(values)
    )


def share(hits: Sequence[float], totals: Sequence[float]) -> tuple[float, float]:
    """The same for a ratio of sums, with games as the independent unit."""
    ratio = sum(hits) / max(sum(totals), 1)
    return ratio, mean(
        [hit - ratio * total for hit, total in zip(hits, totals, strict=True)]
    )[1] / float(np.mean(totals))


def balance(games: Sequence[Game]) -> list[tuple[float, float]]:
    """White's score and the draws in percent, plies, branching, and promotions declined in percent."""
    declined = share(
        [100 * (game.could_promote - game.promoted) for game in games],
        [game.could_promote for game in games],
    )
    columns = [
        (
            100 * game.white_score,
            100 * (game.white_score == 0.5),
            game.plies,
            game.branching,
        )
        for game in games
    ]
    return [*(mean(column) for column in zip(*columns, strict=True)), declined]


def gain(matchup: arena.Matchup) -> tuple[float, float, float]:
    """The second player's lead in Elo, and the ends of its interval."""
    return -matchup.elo.mean, -matchup.elo.high, -matchup.elo.low


def table_rows(rows: Sequence[Sequence[object]]) -> str:
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in rows)


def balance_table(heading: str, rows: dict[str, list[Game]]) -> str:
    lines = [
        f"| {heading} | Games | White's score, % | Draws, % | Plies | Legal moves | Promotions declined, % |",
        "|---" * 7 + "|",
    ]
    for name, games in rows.items():
        lines.append(
            f"| {name} | {len(games)} | "
            + " | ".join(
                f"{value:.1f} ± {margin:.1f}" for value, margin in balance(games)
            )
            + " |"
        )
    return "\n".join(lines)


def thinned(rng: random.Random) -> str:
    """The usual set-up, with about one piece in six missing."""
    placement = "".join(
        "1" if letter.isalpha() and rng.random() < 1 / 6 else letter for letter in START
    )
    return (
        placement
        if min(placement.count("P"), placement.count("p")) > 3
        else thinned(rng)
    )


def piece_values(
    placements: Sequence[str], games: Sequence[Game]
) -> NDArray[np.float64]:
    """Each animal in pawns with its bootstrap interval, from a logistic fit of results to starting material."""
    material = np.array(
        [
            [
                *(
                    placement.count(piece) - placement.count(piece.lower())
                    for piece in PIECES
                ),
                1,
            ]
            for placement in placements
        ]
    )
    scores = np.array([game.white_score for game in games])

    def fit(sample: NDArray[np.int64]) -> NDArray[np.float64]:
        inputs, weights = material[sample], np.zeros(material.shape[1])
        for _ in range(12):
            expected = 1 / (1 + np.exp(-inputs @ weights))
            weights += np.linalg.solve(
                inputs.T * (expected * (1 - expected)) @ inputs,
                inputs.T @ (scores[sample] - expected),
            )
        return np.asarray(weights[1:5] / weights[0])

    resamples = np.random.default_rng(1).integers(len(games), size=(500, len(games)))
    return np.vstack(
        [
            fit(np.arange(len(games))),
            np.percentile([fit(sample) for sample in resamples], [2.5, 97.5], axis=0),
        ]
    ).T


def draw_charts(
    path: Path,
    by_effort: dict[int, list[Game]],
    ladder: Sequence[arena.Matchup],
    values: NDArray[np.float64],
) -> None:
    plt.rcParams["svg.fonttype"] = "none"
    figure, (effort, doubling, animals) = plt.subplots(
        1, 3, figsize=(11, 3.4), layout="constrained"
    )
    for column, label in enumerate(["White's score", "Draws"]):
        means, margins = zip(
            *(balance(games)[column] for games in by_effort.values()), strict=True
        )
        effort.errorbar(
            list(by_effort), means, margins, marker="o", capsize=3, label=label
        )
    effort.set(
        xscale="log", xlabel="Nodes a move", ylabel="%", ylim=(0, 70), title="Balance"
    )
    effort.legend()
    gains = np.array([gain(matchup) for matchup in ladder])
    for axes, labels, rows in [
        (doubling, [str(nodes) for nodes in LADDER[1:]], gains),
        (animals, list(PIECES.values())[1:], values),
    ]:
        axes.bar(labels, rows[:, 0], yerr=abs(rows[:, 1:] - rows[:, :1]).T, capsize=3)
    doubling.set(
        xlabel="Nodes a move, against half as many",
        ylabel="Elo",
        title="Gain from a doubling",
    )
    animals.set(ylabel="Pawns", title="Worth of each animal")
    figure.savefig(path, metadata={"Date": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--scale", type=float, default=1.0, help="multiplies every sample size"
    )
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument(
        "--docs", type=Path, default=Path(__file__).resolve().parents[2] / "docs"
    )
    options = parser.parse_args()

    def sized(games: int) -> int:
        return max(2, round(games * options.scale))

    # The engine releases the GIL, so threads are enough.
    with ThreadPoolExecutor(options.threads) as pool:
        by_effort = {
            nodes: play_many(pool, [START] * sized(games), nodes)
            for nodes, games in EFFORTS.items()
        }
        armies = {
            f"{name}: `{placement}`": play_many(pool, [placement] * sized(150), 2000)
            for name, placement in ARMIES.items()
        }
        placements = [thinned(random.Random(seed)) for seed in range(sized(2000))]
        values = piece_values(placements, play_many(pool, placements, 500))
    players = [f"oihan:nodes={nodes},hash=2,name={nodes}" for nodes in LADDER]
    ladder = arena.run(
        arena.BasoXake(),
        players,
        games=sized(200),
        schedule="ladder",
        concurrency=options.threads,
    ).matchups
    openings = baso.Engine().analyse(baso.Board(), nodes=20_000_000, multipv=8)

    (options.docs / "images").mkdir(parents=True, exist_ok=True)
    draw_charts(options.docs / "images/baso-study.svg", by_effort, ladder, values)
    ladder_rows = [
        (" against ".join(own.players[::-1]), *(f"{elo:+.0f}" for elo in gain(own)))
        for own in ladder
    ]
    value_rows = [
        (name, *row.round(1))
        for name, row in zip(list(PIECES.values())[1:], values, strict=True)
    ]
    opening_rows = [
        (
            line.move,
            f"{line.score:+d}",
            f"{line.wdl[0] + line.wdl[1] / 2:.0%}",
            " ".join(map(str, line.pv[1:7])),
        )
        for line in openings
    ]
    template = Path(__file__).with_name("baso_study.template.md").read_text("utf-8")
    page = template.format(
        random_plies=RANDOM_PLIES,
        effort=balance_table(
            "Nodes a move", {f"{nodes:,}": games for nodes, games in by_effort.items()}
        ),
        ladder_games=sized(200),
        ladder=table_rows(ladder_rows),
        value_games=len(placements),
        values=table_rows(value_rows),
        depth=openings[0].depth,
        openings=table_rows(opening_rows),
        armies=balance_table("Army", {"The usual one": by_effort[2000], **armies}),
    )
    (options.docs / "baso-study.md").write_text(page, "utf-8")


if __name__ == "__main__":
    main()
