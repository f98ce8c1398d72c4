"""The rollouts and tournaments that are frozen, and that the tests then continue.

Every engine here is given frozen weights or none, so that the built-in networks are
free to change. The paths are relative to the release's folder.
"""

from pathlib import Path
from typing import Any

from oihan import arena, baso, games, search
from oihan import backgammon as bg

RELEASES = sorted(Path(__file__).parent.glob("[0-9]*"))

OPENING = "XGID=-b----E-C---eE---c-e----B-:0:0:1:00:0:0:0:0:10"
IN_A_MATCH = "XGID=-b----E-C---eE---c-e----B-:1:1:1:00:1:2:0:7:10"

VARIANT = baso.Variant("rwbwr/ppppp/5/5/PPPPP/RWBWR w", steps={"B": 2})

KALAH = games.Kalah(seeds=1)
PIG = games.Pig(goal=6)
TABLES = {
    "kalah.table": (KALAH, KALAH.parse_position("1,0,0,0,0,1,4 1,0,0,0,1,0,4 S")),
    "pig.table": (PIG, PIG.start),
}

SUBJECTS = ("position", "plays", "cube", "first-turns")
TRIALS = 36
GAMES = 4

BACKGAMMON_ENGINE = "oihan:plies=0,weights=backgammon-weights.bin"
BASO_ENGINE = "oihan:weights=baso-weights.bin"


class Nim:
    """Whoever takes the last stone wins.

    Frozen pickles name this class, so it stays apart from the other tests' Nim, which
    is free to move or change.
    """

    def moves(self, stones: int) -> range:
        return range(1, min(stones, 3) + 1)

    def play(self, stones: int, taken: int) -> int:
        return stones - taken

    def outcome(self, stones: int) -> int | None:
        return -1 if stones == 0 else None


# The arguments of `arena.run`, by the name of the results file.
TOURNAMENTS: dict[str, dict[str, Any]] = {
    "baso-nodes": {
        "game": arena.BasoXake(nodes=100),
        "players": [BASO_ENGINE, "oihan:eval=handmade,depth=1,name=José", "random"],
        "schedule": "gauntlet",
        "seed": 5,
    },
    "baso-openings": {
        "game": arena.BasoXake(depth=1, openings=["7p/8/8/8/8/6S1/8/P7 w 0 1"]),
        "players": [BASO_ENGINE, "random"],
        "sprt": arena.Sprt(0, 10),
    },
    "baso-clock": {
        "game": arena.BasoXake(clock=60, increment=0.5, random_plies=2),
        "players": ["random:name=first", "random:name=second"],
    },
    "baso-variant": {
        "game": arena.BasoXake(variant=VARIANT, nodes=100, adjudication="max_plies=30"),
        "players": ["oihan:weights=variant-weights.bin", "random"],
    },
    "nim": {
        # The name by which a file of version 2 knows a game that had none.
        "game": arena.Referee(
            Nim(), 21, name="Nim 530e0139a0d04157", depth=2, random_plies=2
        ),
        "players": ["alphabeta", "random"],
    },
    "backgammon-money": {
        "game": arena.Backgammon(jacoby=True, beavers=True),
        "players": [BACKGAMMON_ENGINE, "random"],
        "seed": 7,
    },
    "backgammon-match": {
        "game": arena.Backgammon(length=3, luck_adjusted=False),
        "players": [BACKGAMMON_ENGINE, "random"],
    },
}


def roll_out(subject: str, first_trial: int = 0) -> bg.Rollout:
    engine = bg.Engine(weights="backgammon-weights.bin")
    options: Any = {"trials": TRIALS, "first_trial": first_trial, "truncate": 4}

    if subject == "position":
        return engine.rollout(OPENING, seed=3, **options)
    if subject == "plays":
        plays = ["8/5 6/5", "24/23 13/10", "24/20"]
        return engine.rollout_plays(OPENING, plays, dice=(3, 1), **options)
    if subject == "first-turns":
        return engine.rollout(OPENING, first_turns=1, first_plies=1, **options)
    return engine.rollout_cube(IN_A_MATCH, variance_reduction=False, **options)


def model_answer(file: str | Path) -> float:
    return search.Model.load(file).value(KALAH, KALAH.start)


def table_answer(name: str) -> search.Exact:
    """The start's entry in the table of this file, which is made if it is not there."""
    game, start = TABLES[name]
    table = search.retrograde(game, start, file=name)
    assert table is not None
    return table[start]


def solve(file: str | None, nodes: int | None = None) -> search.Report:
    game = games.ConnectFour()
    return search.solve(game, game.parse_position("4444441233"), nodes=nodes, file=file)
