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
import samples
from contents import answers, describe
from oihan import arena, baso, errors, games, search
from oihan import backgammon as bg

# Each run is paused after its first round, so that a test can continue it. The
# optimiser's state compresses badly once it has taken a step, and both games store it
# alike, so only backgammon's small networks take any.
TRAINING = {
    "backgammon": "--rounds 3 --games 2 --hidden 16 --reuse 60",
    "baso": "--rounds 3 --games 1 --nodes 100",
}

# Classes that hold no state to store: handles on a running call, a server, a tree and
# a folder, a `TypedDict` and a protocol.
NOT_PICKLED = {
    oihan.Stop,
    oihan.BoardServer,
    search.Node,
    bg.Season,
    bg.RolloutOptions,
    search.Game,
}


def freeze_training(trainer: Path, game: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        options = [*TRAINING[game].split(), "--pause-at", "1", "--dir", folder]
        subprocess.run([trainer, game, *options], check=True)
        weights = Path(folder, "weights.bin").read_bytes()
        checkpoint = Path(folder, "checkpoint.bin").read_bytes()

    Path(f"{game}-weights.bin").write_bytes(weights)
    Path(f"{game}-checkpoint.bin.gz").write_bytes(gzip.compress(checkpoint, mtime=0))


def public_classes() -> set[type]:
    modules = (oihan, arena, bg, baso, errors, games, search)
    names = (vars(module).items() for module in modules)
    public = (item for pairs in names for name, item in pairs if name[0] != "_")
    return {item for item in public if isinstance(item, type)}


def freeze_pickles() -> dict[str, Any]:
    exceptions = [kind for kind in public_classes() if issubclass(kind, Exception)]
    modules = {
        "backgammon": samples.backgammon_values(),
        "tools": samples.tool_values(),
        "season": samples.season_values(),
        "baso": samples.baso_values(),
        "search": samples.search_values(),
        "learning": samples.learning_values(),
        "games": samples.game_values(),
        "study": samples.study_values(),
        "arena": samples.arena_values(),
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

    name = "variant-weights.bin"
    baso.learn(runs.VARIANT, games=8).save(name)
    expected[name] = answers(baso.Engine(weights=name), runs.VARIANT)

    for subject in runs.SUBJECTS:
        rollout = runs.roll_out(subject)
        Path(f"{subject}.rollout").write_bytes(rollout.to_bytes())
        expected[f"{subject}.rollout"] = describe(rollout)

    for stem, tournament in runs.TOURNAMENTS.items():
        name = f"{stem}.jsonl"
        arena.run(**tournament, games=runs.GAMES, results=name)
        expected[name] = describe(arena.Results.load(name))

    baso.write_games("baso-records.txt", samples.baso_records())
    expected["baso-records.txt"] = describe(baso.read_games("baso-records.txt"))

    search.learn(runs.KALAH, games=8).save("kalah.model")
    expected["kalah.model"] = runs.model_answer("kalah.model")

    for name in runs.TABLES:
        expected[name] = describe(runs.table_answer(name))

    unfinished = runs.solve("connect-four.solve", nodes=5000)
    assert not unfinished.proved
    expected["connect-four.solve"] = runs.solve(None).value

    samples.ur_record().save("ur.pgn")
    expected["ur.pgn"] = str(search.Record.load(games.Ur(), "ur.pgn"))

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
