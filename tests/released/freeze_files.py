"""Freezes a sample of every stored format: `python freeze_files.py TRAINER FOLDER`.

Run it with the release's own Python package and trainer. See README.md.
"""

import gzip
import json
import os
import pickle
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import oihan
import runs
from contents import BASO_MOVES, CONTACT, answers, describe
from oihan import arena, baso, errors
from oihan import backgammon as bg

# Each run is paused after its first round, so that a test can continue it. The
# optimiser's state compresses badly once it has taken a step, so the rounds are just
# long enough for one network of each game to take some.
TRAINING = {
    "backgammon": "--rounds 3 --games 2 --hidden 16 --reuse 60",
    "baso": "--rounds 3 --games 1 --nodes 100",
}

MATCH = """\
; [Event "Club night"]

 5 point match

 Game 1
 Ann : 0                        José : 0
  1) 42: 8/4 6/4                 31: 13/10 24/22
  2)  Doubles => 2                Drops
      Wins 1 point

 Game 2
 Ann : 1                        José : 0
  1) 65: 24/13                   22: 13/11(2) 6/4(2)
"""

# Classes that hold no state to store: a handle on a running call, and a `TypedDict`.
NOT_PICKLED = {oihan.Stop, bg.RolloutOptions}


def freeze_training(trainer: Path, game: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        options = [*TRAINING[game].split(), "--pause-at", "1", "--dir", folder]
        subprocess.run([trainer, game, *options], check=True)
        weights = Path(folder, "weights.bin").read_bytes()
        checkpoint = Path(folder, "checkpoint.bin").read_bytes()

    Path(f"{game}-weights.bin").write_bytes(weights)
    Path(f"{game}-checkpoint.bin.gz").write_bytes(gzip.compress(checkpoint, mtime=0))


def baso_records() -> list[baso.Record]:
    won = baso.Board("7p/8/8/8/8/6S1/8/P7 w 0 1", moves=["g3g7", "h8g8", "g7g8"])
    tags = {"White": 'Ann "the Owl"', "Black": "José"}
    comments = {0: "Before the first move.", 1: "No {escape} \\ at all."}
    resigned = baso.Board(moves=BASO_MOVES.split(), repetitions=None, quiet_plies=40)
    return [
        baso.Record(won, tags, comments),
        baso.Record(resigned, result="0-1"),
        baso.Record(baso.Board()),
    ]


def backgammon_values() -> dict[str, Any]:
    engine = bg.Engine(weights="backgammon-weights.bin")
    position = bg.Position(CONTACT).with_dice((3, 1))
    rollout = runs.roll_out("plays")
    match = bg.Match(MATCH)
    review = engine.review(match, plies=0)
    table = bg.MatchEquityTable.load()
    return {
        "Position": position,
        "Play": bg.Play(position, "8/5 6/5"),
        "Probabilities": bg.Probabilities(0.5, 0.25, 0.125, 0.0625, 0.03125),
        "Evaluation": engine.evaluate(position),
        "RankedPlay": engine.analyse(position, plies=0)[0],
        "CubeDecision": engine.cube(position, plies=0),
        "Rollout": rollout,
        "Estimate": rollout.estimates[0],
        "Match": match,
        "Game": match.games[0],
        "Turn": match.games[0].turns[1],
        "Review": review,
        "Performance": review.players[1],
        "MatchEquityTable": table,
        "Engine": bg.Engine(threads=2),
        "Engine-weights": bg.Engine(
            weights="backgammon-weights.bin", match_equity_table=table
        ),
    }


def baso_values() -> dict[str, Any]:
    engine = baso.Engine(weights="baso-weights.bin", table_mb=1)
    won, resigned, _ = baso_records()
    return {
        "Board": resigned.board,
        "Colour": baso.Colour.BLACK,
        "Move": baso.Move("a2a3"),
        "Outcome": won.board.outcome,
        "Record": won,
        "Line": engine.analyse(resigned.board, depth=2)[0],
        "Proof": engine.prove(won.board.start_fen, 2),
        "Review": engine.review(won, nodes=100),
        "Engine": baso.Engine(threads=2),
        "Engine-handmade": baso.Engine(evaluation="handmade"),
        "Engine-weights": engine,
    }


def arena_values() -> dict[str, Any]:
    tournament = runs.TOURNAMENTS["baso-openings"]
    standings: list[arena.Standings] = []
    results = arena.run(**tournament, games=runs.GAMES, progress=standings.append)
    money = arena.Results.load("backgammon-money.jsonl")
    loss = arena.Interval(0.25, 0.125, 0.375, 0.0625)
    return {
        "BasoXake": tournament["game"],
        "Backgammon": arena.Backgammon(length=7, luck_adjusted=False),
        "Player": arena.Player("echo", str, timeout=5.0),
        "Sprt": arena.Sprt(0, 10, alpha=0.1),
        "Results": results,
        "GameRecord": results.games[1],
        "Matchup": money.matchups[0],
        "Rating": results.ratings[0],
        "SprtState": results.sprt,
        "Standings": standings[-1],
        "Interval": loss,
        "SuiteScore": arena.SuiteScore("oihan", 20, 3, loss, 0.5),
    }


def public_classes() -> set[type]:
    modules = (oihan, arena, bg, baso, errors)
    names = (vars(module).items() for module in modules)
    public = (item for pairs in names for name, item in pairs if name[0] != "_")
    return {item for item in public if isinstance(item, type)}


def freeze_pickles() -> dict[str, Any]:
    exceptions = [kind for kind in public_classes() if issubclass(kind, Exception)]
    modules = {
        "backgammon": backgammon_values(),
        "baso": baso_values(),
        "arena": arena_values(),
        "errors": {kind.__name__: kind("the cause") for kind in exceptions},
    }
    values = {
        f"pickles/{module}.{name}.pickle": value
        for module, named in modules.items()
        for name, value in named.items()
    }

    missing = public_classes() - NOT_PICKLED - {type(item) for item in values.values()}
    if missing:
        sys.exit(f"add a sample of each of {missing}")

    Path("pickles").mkdir()
    for name, value in values.items():
        Path(name).write_bytes(pickle.dumps(value))
    return {name: describe(value) for name, value in values.items()}


def freeze(trainer: Path) -> dict[str, Any]:
    """Writes the files, and returns what the release reads in each."""
    expected = {}
    for game, engine in (("backgammon", bg.Engine), ("baso", baso.Engine)):
        freeze_training(trainer, game)
        name = f"{game}-weights.bin"
        expected[name] = answers(engine(weights=name))

    for subject in runs.SUBJECTS:
        rollout = runs.roll_out(subject)
        Path(f"{subject}.rollout").write_bytes(rollout.to_bytes())
        expected[f"{subject}.rollout"] = describe(rollout)

    for stem, tournament in runs.TOURNAMENTS.items():
        name = f"{stem}.jsonl"
        arena.run(**tournament, games=runs.GAMES, results=name)
        expected[name] = describe(arena.Results.load(name))

    baso.write_games("baso-records.txt", baso_records())
    expected["baso-records.txt"] = describe(baso.read_games("baso-records.txt"))

    return expected | freeze_pickles()


def main() -> None:
    trainer = Path(sys.argv[1]).resolve()
    folder = Path(sys.argv[2])
    folder.mkdir()
    os.chdir(folder)

    expected = freeze(trainer)
    text = json.dumps(expected, indent=1, sort_keys=True)
    Path("expected.json").write_text(text + "\n")


if __name__ == "__main__":
    main()
