"""A value of each public class, to be frozen as a pickle.

They are made in the release's folder, after its weights and results files.
"""

import tempfile
from pathlib import Path
from typing import Any

import runs
from contents import BASO_MOVES, CONTACT, RACE
from oihan import arena, baso, games, search
from oihan import backgammon as bg
from oihan.baso import study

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

CHANCES = (0.5, 0.25, 0.125, 0.0625, 0.03125)

# A double here loses some of its market.
NEAR_A_DOUBLE = bg.Position.from_checkers({1: 4}, {1: 4})


def baso_records() -> list[baso.Record]:
    won = baso.Board("7p/8/8/8/8/6S1/8/P7 w 0 1", moves=["g3g7", "h8g8", "g7g8"])
    tags = {"White": 'Ann "the Owl"', "Black": "José"}
    comments = {0: "Before the first move.", 1: "No {escape} \\ at all."}
    resigned = baso.Board(moves=BASO_MOVES.split(), repetitions=None, quiet_plies=40)
    return [
        baso.Record(won, tags, comments),
        baso.Record(resigned, result="0-1"),
        baso.Record(baso.Board()),
        baso.Record(baso.Board(variant=runs.VARIANT, moves=["a2a3"])),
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
        "Probabilities": bg.Probabilities(*CHANCES),
        "Evaluation": engine.evaluate(position),
        "Ranking": engine.analyse(position, plies=0),
        "RankedPlay-deep": engine.analyse(position, level="deep")[0],
        "RankedPlay": engine.analyse(position, plies=0)[0],
        "CubeDecision": engine.cube(position, plies=0),
        "Rankings": engine.analyse_many([position], plies=0),
        "CubeDecisions": engine.cube_many([position], plies=0),
        "XgPlay": bg.XgPlay(*CHANCES, bg.Play(position, "8/5 6/5"), 0.25, "3-ply"),
        "XgCube": bg.XgCube(*CHANCES, 0.5, 0.25, 1.0, "XG Roller+"),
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


def tool_values() -> dict[str, Any]:
    engine = bg.Engine(weights="backgammon-weights.bin")
    roll_map = engine.roll_map(CONTACT, plies=0)
    losers = engine.market_losers(NEAR_A_DOUBLE, plies=0)
    by_score = engine.cube_by_score(RACE, plies=0, longest=3)
    take_points = engine.take_points(CONTACT)
    pips = bg.effective_pips(RACE)
    return {
        "RollMap": roll_map,
        "PlayedRoll": roll_map.rolls[0],
        "MarketLosers": losers,
        "MarketLoser": losers.sequences[0],
        "CubeByScore": by_score,
        "CubeAtScore": by_score.scores[0],
        "TakePoints": take_points,
        "CubeLevel": take_points.cubes[0],
        "TakePoint": take_points.cubes[0].mover,
        "EffectivePips": pips,
        "PipCount": pips.mover,
    }


def season_values() -> dict[str, Any]:
    engine = bg.Engine(weights="backgammon-weights.bin")
    match_file = Path("club.mat")
    match_file.write_text(MATCH, encoding="utf-8")
    with tempfile.TemporaryDirectory() as folder:
        player = engine.review_season([match_file], folder, plies=0).players["José"]
    match_file.unlink()
    return {"PlayerSeason": player, "Tally": player.overall}


def baso_values() -> dict[str, Any]:
    engine = baso.Engine(weights="baso-weights.bin", table_mb=1)
    won, resigned, _, of_variant = baso_records()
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
        "Variant": runs.VARIANT,
        "Weights": baso.Weights("variant-weights.bin"),
        "Board-variant": of_variant.board,
        "Engine-variant": baso.Engine(weights="variant-weights.bin"),
    }


def search_values() -> dict[str, Any]:
    report = search.mcts(runs.Nim(), 5, nodes=100)
    table = search.retrograde(runs.Nim(), 5)
    return {
        "Report": report,
        "Choice": report.choices[0],
        "Table": table,
        "Exact": table[5],
        "Checked": search.check(runs.Nim(), 5),
        "Leaf": search.Leaf(state=5, moves=(1, 2, 3), roll=None),
        "Record": search.Record(runs.Nim(), 5, [1, 2], {"First": "José"}),
        "Review": search.review(search.Record(runs.Nim(), 5, [1, 2])),
        "Pruning": search.Pruning.all(50),
        "Memory": search.Memory(),
        "OpenSpiel": search.OpenSpiel(),
    }


def ur_record() -> search.Record:
    return search.Record.parse(games.Ur(), '[Light "José"] 1. 2: 0-2 {Safe.} 3: 0-3')


def learning_values() -> dict[str, Any]:
    reports: list[search.Learning] = []
    model = search.learn(runs.KALAH, games=8, progress=reports.append)
    return {
        "Model": model,
        "Checkpoint": model.curve[-1],
        "Learning": reports[-1],
        "Samples": search.self_play(runs.KALAH, simulations=4),
    }


def game_values() -> dict[str, Any]:
    classics = [
        games.ConnectFour(hints=False),
        games.Othello(),
        games.Breakthrough(),
        runs.KALAH,
        games.Ur(pieces=2),
        games.Pig(goal=6),
    ]
    by_name = {type(game).__name__: game for game in classics}
    return by_name | {"State": games.Othello().parse_position("f5d6")}


def study_values() -> dict[str, Any]:
    pair = study.play_pair(baso.Weights("variant-weights.bin"), 50, seed=1)
    character = study.Character.of(pair)
    return {"Game": pair[0], "Character": character, "Estimate": character.plies}


def arena_values() -> dict[str, Any]:
    tournament = runs.TOURNAMENTS["baso-openings"]
    standings: list[arena.Standings] = []
    results = arena.run(**tournament, games=runs.GAMES, progress=standings.append)
    money = arena.Results.load("backgammon-money.jsonl")
    loss = arena.Interval(0.25, 0.125, 0.375, 0.0625)
    return {
        "BasoXake": tournament["game"],
        "Backgammon": arena.Backgammon(length=7, luck_adjusted=False),
        "Referee": runs.TOURNAMENTS["nim"]["game"],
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
