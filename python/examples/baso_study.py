"""How deep is Baso Xake? Plays a few thousand games and writes docs/baso-study.md.

It uses only the public API, and needs matplotlib. Effort is counted in nodes, so every
figure repeats on any machine.
"""

import argparse
import math
import random
from collections.abc import Iterable, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import repeat
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray
from oihan import arena, baso

START = "srwbbwrs/pppppppp/8/8/8/8/PPPPPPPP/SRWBBWRS"
ARMIES = {
    "No squirrels": "1rwbbwr1/pppppppp/8/8/8/8/PPPPPPPP/1RWBBWR1",
    "Four pawns": "srwbbwrs/2pppp2/8/8/8/8/2PPPP2/SRWBBWRS",
    "Animals in front": "pppppppp/srwbbwrs/8/8/8/8/SRWBBWRS/PPPPPPPP",
}
ANIMALS = {"S": "Squirrel", "R": "Rabbit", "W": "Wolf", "B": "Bear"}
WHITE_SCORES = {baso.Colour.WHITE: 1.0, None: 0.5, baso.Colour.BLACK: 0.0}

# The engine is deterministic, so these are all that makes games differ.
RANDOM_PLIES = 6
TABLE_MB = 2

# Each experiment's size. The page's template quotes the numbers of nodes.
GAMES_BY_NODES = {500: 600, 2000: 300, 8000: 120, 32000: 50}
LADDER_NODES = [500, 1000, 2000, 4000, 8000]
LADDER_GAMES = 200
ARMY_NODES = 2000
ARMY_GAMES = 150
VALUE_NODES = 500
VALUE_GAMES = 2000
OPENING_NODES = 20_000_000

# The games that value the animals start with pieces missing, but with enough pawns
# for the result to depend on more than them.
MISSING_CHANCE = 1 / 6
MIN_PAWNS = 4

# Standard errors on each side of a 95% interval.
Z_95 = 1.96
BOOTSTRAP_SAMPLES = 500
# Newton's method settles in about half as many.
NEWTON_STEPS = 12
SHOWN_PLIES = 6


@dataclass(frozen=True)
class Game:
    placement: str
    white_score: float
    plies: int
    branching: float
    could_promote: int
    promoted: int


@dataclass(frozen=True)
class Estimate:
    """A figure with the ends of its 95% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def around(cls, value: float, margin: float) -> "Estimate":
        return cls(value, value - margin, value + margin)

    @property
    def margin(self) -> float:
        return (self.high - self.low) / 2

    def cells(self, style: str) -> list[str]:
        return [format(number, style) for number in (self.value, self.low, self.high)]


@dataclass(frozen=True)
class Study:
    by_nodes: dict[int, list[Game]]
    by_army: dict[str, list[Game]]
    value_games: int
    animal_values: dict[str, Estimate]
    ladder_games: int
    ladder: Sequence[arena.Matchup]
    openings: Sequence[baso.Line]


# Playing


def could_promote(move: baso.Move, legal: Iterable[baso.Move]) -> bool:
    """Whether a pawn may promote on going where `move` goes."""
    squares = str(move)[:4]
    return any(other.promotion for other in legal if str(other).startswith(squares))


def play(placement: str, nodes: int, seed: int) -> Game:
    """The engine against itself, after a few random moves."""
    rng = random.Random(seed)
    engine = baso.Engine(table_mb=TABLE_MB)
    board = baso.Board(f"{placement} w")

    choices = 0
    chances_to_promote = 0
    promotions = 0
    while (outcome := board.outcome) is None:
        legal = board.legal_moves
        choices += len(legal)

        if len(board.moves) < RANDOM_PLIES:
            move = rng.choice(sorted(legal))
        else:
            move = engine.play(board, nodes=nodes)
            chances_to_promote += could_promote(move, legal)
            promotions += move.promotion is not None
        board.push(move)

    return Game(
        placement=placement,
        white_score=WHITE_SCORES[outcome.winner],
        plies=len(board.moves),
        branching=choices / len(board.moves),
        could_promote=chances_to_promote,
        promoted=promotions,
    )


def play_many(pool: Executor, placements: Sequence[str], nodes: int) -> list[Game]:
    print(f"{len(placements)} games at {nodes} nodes", flush=True)
    seeds = range(len(placements))
    return list(pool.map(play, placements, repeat(nodes), seeds))


def thinned(rng: random.Random) -> str:
    """The usual set-up, with some pieces missing."""
    while True:
        placement = "".join(
            "1" if letter.isalpha() and rng.random() < MISSING_CHANCE else letter
            for letter in START
        )
        if min(placement.count("P"), placement.count("p")) >= MIN_PAWNS:
            return placement


def run_study(scale: float, threads: int) -> Study:
    def scaled(games: int) -> int:
        return max(2, round(games * scale))

    # The engine releases the GIL, so threads are enough.
    with ThreadPoolExecutor(threads) as pool:
        by_nodes = {}
        for nodes, games in GAMES_BY_NODES.items():
            by_nodes[nodes] = play_many(pool, [START] * scaled(games), nodes)

        by_army = {"The usual one": by_nodes[ARMY_NODES]}
        for name, placement in ARMIES.items():
            starts = [placement] * scaled(ARMY_GAMES)
            by_army[f"{name}: `{placement}`"] = play_many(pool, starts, ARMY_NODES)

        starts = [thinned(random.Random(seed)) for seed in range(scaled(VALUE_GAMES))]
        thinned_games = play_many(pool, starts, VALUE_NODES)

    ladder = arena.run(
        arena.BasoXake(),
        [f"oihan:nodes={nodes},hash={TABLE_MB},name={nodes}" for nodes in LADDER_NODES],
        games=scaled(LADDER_GAMES),
        schedule="ladder",
        concurrency=threads,
    )

    board = baso.Board()
    first_moves = len(board.legal_moves)
    openings = baso.Engine().analyse(board, nodes=OPENING_NODES, multipv=first_moves)

    return Study(
        by_nodes=by_nodes,
        by_army=by_army,
        value_games=len(thinned_games),
        animal_values=animal_values(thinned_games),
        ladder_games=scaled(LADDER_GAMES),
        ladder=ladder.matchups,
        openings=openings,
    )


# Statistics


def mean(values: Sequence[float]) -> Estimate:
    standard_error = float(np.std(values, ddof=1)) / math.sqrt(len(values))
    return Estimate.around(float(np.mean(values)), Z_95 * standard_error)


def white_score(games: Sequence[Game]) -> Estimate:
    return mean([100 * game.white_score for game in games])


def draws(games: Sequence[Game]) -> Estimate:
    return mean([100 * (game.white_score == 0.5) for game in games])


def promotions_declined(games: Sequence[Game]) -> Estimate:
    """In percent. It is a ratio of sums, with games as the independent unit."""
    chances = np.array([game.could_promote for game in games])
    declined = 100 * (chances - [game.promoted for game in games])

    ratio = declined.sum() / max(chances.sum(), 1)
    residual = mean(declined - ratio * chances)
    return Estimate.around(ratio, residual.margin / chances.mean())


def elo_gain(matchup: arena.Matchup) -> Estimate:
    """The second player's lead."""
    return Estimate(-matchup.elo.mean, low=-matchup.elo.high, high=-matchup.elo.low)


def material(placement: str) -> list[int]:
    """White's lead in pawns and in each animal, then a 1 for having the first move."""
    letters = ["P", *ANIMALS]
    leads = [placement.count(own) - placement.count(own.lower()) for own in letters]
    return [*leads, 1]


def fit_values(
    leads: NDArray[np.int64], scores: NDArray[np.float64]
) -> NDArray[np.float64]:
    """Each animal in pawns, from a logistic fit of White's scores to its leads."""
    weights = np.zeros(leads.shape[1])
    for _ in range(NEWTON_STEPS):
        expected = 1 / (1 + np.exp(-leads @ weights))
        slope = leads.T @ (scores - expected)
        curvature = leads.T * (expected * (1 - expected)) @ leads
        weights += np.linalg.solve(curvature, slope)

    pawn, *animals, _first_move = weights
    return np.asarray(np.array(animals) / pawn)


def animal_values(games: Sequence[Game]) -> dict[str, Estimate]:
    """Each animal in pawns, with a bootstrap interval."""
    leads = np.array([material(game.placement) for game in games])
    scores = np.array([game.white_score for game in games])
    values = fit_values(leads, scores)

    rng = np.random.default_rng(1)
    samples = rng.integers(len(games), size=(BOOTSTRAP_SAMPLES, len(games)))
    refits = [fit_values(leads[sample], scores[sample]) for sample in samples]
    lows, highs = np.percentile(refits, [2.5, 97.5], axis=0)

    estimates = map(Estimate, values, lows, highs)
    return dict(zip(ANIMALS.values(), estimates, strict=True))


# Charts


def draw_balance(axes: Axes, by_nodes: dict[int, list[Game]]) -> None:
    for label, measure in [("White's score", white_score), ("Draws", draws)]:
        estimates = [measure(games) for games in by_nodes.values()]
        values = [estimate.value for estimate in estimates]
        margins = [estimate.margin for estimate in estimates]
        axes.errorbar(
            list(by_nodes), values, margins, marker="o", capsize=3, label=label
        )

    axes.set(title="Balance", xlabel="Nodes a move", ylabel="%")
    axes.set(xscale="log", ylim=(0, 70))
    axes.legend()


def draw_bars(axes: Axes, bars: dict[str, Estimate]) -> None:
    values = [bar.value for bar in bars.values()]
    below = [abs(bar.value - bar.low) for bar in bars.values()]
    above = [abs(bar.high - bar.value) for bar in bars.values()]
    axes.bar(list(bars), values, yerr=[below, above], capsize=3)


def draw_charts(study: Study, path: Path) -> None:
    plt.rcParams["svg.fonttype"] = "none"
    figure, panels = plt.subplots(1, 3, figsize=(11, 3.4), layout="constrained")
    balance, doubling, animals = panels

    draw_balance(balance, study.by_nodes)

    draw_bars(doubling, {step.players[1]: elo_gain(step) for step in study.ladder})
    doubling.set(title="Gain from a doubling", ylabel="Elo")
    doubling.set(xlabel="Nodes a move, against half as many")

    draw_bars(animals, study.animal_values)
    animals.set(title="Worth of each animal", ylabel="Pawns")

    figure.savefig(path, metadata={"Date": None})


# The page


def table_rows(rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def balance_row(name: str, games: Sequence[Game]) -> list[str]:
    estimates = [
        white_score(games),
        draws(games),
        mean([game.plies for game in games]),
        mean([game.branching for game in games]),
        promotions_declined(games),
    ]
    cells = [f"{each.value:.1f} ± {each.margin:.1f}" for each in estimates]
    return [name, str(len(games)), *cells]


def ladder_row(matchup: arena.Matchup) -> list[str]:
    weaker, stronger = matchup.players
    return [f"{stronger} against {weaker}", *elo_gain(matchup).cells("+.0f")]


def opening_row(line: baso.Line) -> list[str]:
    win, draw, _loss = line.wdl
    sequel = " ".join(str(move) for move in line.pv[1 : 1 + SHOWN_PLIES])
    return [str(line.move), f"{line.score:+d}", f"{win + draw / 2:.0%}", sequel]


def page(study: Study) -> str:
    efforts = [
        balance_row(f"{nodes:,}", games) for nodes, games in study.by_nodes.items()
    ]
    armies = [balance_row(name, games) for name, games in study.by_army.items()]
    values = [
        [name, *value.cells(".1f")] for name, value in study.animal_values.items()
    ]

    template = Path(__file__).with_name("baso_study.template.md").read_text("utf-8")
    return template.format(
        random_plies=RANDOM_PLIES,
        efforts=table_rows(efforts),
        ladder_games=study.ladder_games,
        ladder=table_rows(map(ladder_row, study.ladder)),
        value_games=study.value_games,
        values=table_rows(values),
        depth=study.openings[0].depth,
        openings=table_rows(map(opening_row, study.openings)),
        armies=table_rows(armies),
    )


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

    study = run_study(options.scale, options.threads)

    images = options.docs / "images"
    images.mkdir(parents=True, exist_ok=True)
    draw_charts(study, images / "baso-study.svg")
    (options.docs / "baso-study.md").write_text(page(study), "utf-8")


if __name__ == "__main__":
    main()
