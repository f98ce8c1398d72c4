"""Learns games on one core with the default settings, and measures the models.

It prints the figures of docs/learning.md, and leaves out those whose peer is not given.
"""

import argparse
import shlex
import shutil
import subprocess
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import pyspiel
from figures import add_run_options, cargo_bench, measure_each
from oihan import arena, baso, games, search
from openspiel_peer import mcts_bot

GAMES = 400
SECONDS_A_MOVE = 0.02

CONNECT_FOUR_SETS = ("L1_R2", "L2_R2", "L1_R3")
CONNECT_FOUR_SIMULATIONS = 600

OTHELLO_DEPTH = 6
OTHELLO_RANDOM_PLIES = 6

OPENSPIEL_GAMES = {"hex": "hex(board_size=7)", "pentago": "pentago"}
OUR_SIMULATIONS = 200
THEIR_SIMULATIONS = 1000

UR_DEPTH = 2
UR_GAMES = 2000

BACKGAMMON_GAMES = 4000

VARIANT = "usual B=2"
VARIANT_SECONDS_A_MOVE = 0.005


def learnt(folder: Path, name: str, game: Any, minutes: int, start: Any = None) -> Path:
    """The model's file. An interrupted run goes on, and a finished one is kept."""
    path = folder / f"{name}-{minutes}.model"
    if not path.exists():
        unfinished = path.with_suffix(".unfinished")
        search.learn(game, start, time=60 * minutes, threads=1, file=unfinished)
        unfinished.replace(path)
    return path


def score(referee: Any, players: list[Any], count: int = GAMES) -> str:
    matchup = arena.run(referee, players, games=count).matchups[0]
    if any(matchup.forfeits):
        raise RuntimeError(f"games were forfeited: {matchup}")

    share = matchup.score
    ours, theirs = (1000 * seconds for seconds in matchup.seconds_per_move)
    return (
        f"{share.mean:.1%} ({share.low:.1%} to {share.high:.1%}) of {count} games, "
        f"in {ours:.1f} ms a move against {theirs:.1f}"
    )


def mistakes_in_100(game: games.ConnectFour, model: search.Model, path: Path) -> float:
    """A line has the columns played, and each column's score or `x` if it is full."""
    lines = path.read_text().splitlines()
    mistakes = 0
    for columns, *scores in map(str.split, lines):
        results = {
            str(column): max(-1, min(int(text), 1))
            for column, text in enumerate(scores, start=1)
            if text != "x"
        }
        state = game.parse_position(columns)
        report = search.mcts(
            game, state, simulations=CONNECT_FOUR_SIMULATIONS, evaluator=model
        )
        mistakes += results[report.move] < max(results.values())
    return 100 * mistakes / len(lines)


def connect_four(folder: Path, sets: Path, minutes: int) -> dict[str, float]:
    game = games.ConnectFour(hints=False)
    model = search.Model.load(learnt(folder, "connect-four", game, minutes))
    return {
        name: mistakes_in_100(game, model, sets / f"{name}.columns")
        for name in CONNECT_FOUR_SETS
    }


def othello_at_equal_depth(folder: Path, peer: str) -> str:
    game = games.Othello(hints=False)
    model = learnt(folder, "othello", game, 60)
    referee = arena.Referee(
        game, depth=OTHELLO_DEPTH, random_plies=OTHELLO_RANDOM_PLIES
    )
    return score(referee, [f"alphabeta:model={model}", f"gtp:{peer}"])


def othello_at_equal_time(_: Path, peer: str) -> str:
    referee = arena.Referee(
        games.Othello(), time=SECONDS_A_MOVE, random_plies=OTHELLO_RANDOM_PLIES
    )
    return score(referee, ["oihan", f"gtp:{peer}"])


def breakthrough(folder: Path, peer: str) -> str:
    game = games.Breakthrough()
    model = learnt(folder, "breakthrough", game, 10)
    referee = arena.Referee(game, time=SECONDS_A_MOVE)
    return score(referee, [f"oihan:model={model}", f"uci:{peer}"])


def openspiel(folder: Path, name: str) -> str:
    game = search.OpenSpiel()
    rules = pyspiel.load_game(OPENSPIEL_GAMES[name])
    start = rules.new_initial_state()
    model = search.Model.load(learnt(folder, name, game, 5, start))

    def ours(state: Any) -> Any:
        report = search.mcts(game, state, simulations=OUR_SIMULATIONS, evaluator=model)
        return report.move

    bot = mcts_bot(rules, THEIR_SIMULATIONS)
    players = [arena.Player("oihan", ours), arena.Player("MCTSBot", bot.step)]
    return score(arena.Referee(game, start, random_plies=2), players)


def ur(folder: Path) -> str:
    game = games.Ur()
    players = [
        f"expectiminimax:model={learnt(folder, 'ur', game, 5)}",
        "expectiminimax",
    ]
    return score(arena.Referee(game, depth=UR_DEPTH), players, UR_GAMES)


def variant(folder: Path, peer: str) -> str:
    seconds = 120
    ours, theirs = folder / "variant.bin", folder / "peer-variant.bin"
    if not ours.exists():
        baso.learn(VARIANT, time=seconds, threads=1).save(ours)
    if not theirs.exists():
        options = ["--variant", VARIANT, "--time", str(seconds), "--threads", "1"]
        subprocess.run([*shlex.split(peer), "learn", theirs, *options], check=True)

    referee = arena.BasoXake(variant=VARIANT, time=VARIANT_SECONDS_A_MOVE)
    server = f"ugi:option.Weights={theirs},cmd={peer} ugi"
    return score(referee, [f"oihan:weights={ours}", server])


def backgammon() -> str:
    mean, low, high = cargo_bench("learn_backgammon", 600, BACKGAMMON_GAMES)
    return f"{mean:+.3f} ({low:+.3f} to {high:+.3f}) points a game against gnubg"


def jobs(options: argparse.Namespace) -> dict[str, Callable[[], Any]]:
    needing = {
        "connect-four-10": (partial(connect_four, minutes=10), options.sets),
        "connect-four-60": (partial(connect_four, minutes=60), options.sets),
        "othello-depth": (othello_at_equal_depth, options.othello_by_depth),
        "othello-time": (othello_at_equal_time, options.othello_by_time),
        "breakthrough": (breakthrough, options.breakthrough),
        "hex": (openspiel, "hex"),
        "pentago": (openspiel, "pentago"),
        "variant": (variant, options.release),
    }
    found: dict[str, Callable[[], Any]] = {"ur": partial(ur, options.folder)}
    if shutil.which("gnubg"):
        found["backgammon"] = backgammon
    for name, (job, argument) in needing.items():
        if argument is not None:
            found[name] = partial(job, options.folder, argument)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--sets", type=Path, help="the folder of Connect Four sets, as L2_R2.columns"
    )
    for option, meaning in {
        "--othello-by-depth": "a GTP program that searches to {depth}",
        "--othello-by-time": "a GTP program that searches for {time} seconds",
        "--breakthrough": "a UCI program, such as fairy-stockfish",
        "--release": "another build of the oihan command",
    }.items():
        parser.add_argument(option, metavar="COMMAND", help=meaning)
    add_run_options(parser, "learning")
    options = parser.parse_args()

    figures = measure_each(jobs(options), options.folder, options.only)
    for name, figure in figures.items():
        print(f"{name}: {figure or 'not measured'}")


if __name__ == "__main__":
    main()
