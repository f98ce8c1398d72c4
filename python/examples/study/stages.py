"""The study's three stages, and the rules that say which variants go on to the next."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

from oihan import baso
from oihan.baso.study import Character, Estimate, gain, piece_values

from study.candidates import USUAL, Candidate, candidates
from study.experiments import Experiments, Pair, Player

SCREEN_TRAINING = 800
SCREEN_NODES = 800
SCREEN_PAIRS = 120

# In pawns. A variant with a weaker animal has a fault.
LEAST_ANIMAL = 1.5
FINALISTS = 4

FINAL_TRAINING = 3000
LEVEL_NODES = 2500
LEVEL_GAMES = 200
THINNED_NODES = 300
THINNED_GAMES = 1000

# The pairs of games at each rung, by the nodes of the stronger player.
FINAL_RUNGS = {1250: 150, 5000: 75, 20_000: 40}
CONFIRMING_RUNGS = {2500: 400, 10_000: 200, 80_000: 25, 500_000: 15}

Ladder = dict[int, list[Pair]]


def letters_in(variant: baso.Variant) -> str:
    """The kinds of piece in the army, pawns first."""
    return "".join(letter for letter in variant.steps if letter in variant.fen)


@dataclass(frozen=True)
class Screened:
    candidate: Candidate
    gain: Estimate
    character: Character
    weakest_animal: float
    """Its worth in pawns, as the network sees it."""

    def faults(self, usual: "Screened") -> list[str]:
        weak = ["weak animal"] if self.weakest_animal < LEAST_ANIMAL else []
        return self.character.faults(usual.character) + weak


@dataclass(frozen=True)
class Finalist:
    player: Player
    ladder: Ladder
    character: Character
    values: dict[str, Estimate]

    @property
    def depth(self) -> Estimate:
        return mean_gain(self.ladder)

    @property
    def every_animal_matters(self) -> bool:
        pawn = self.values["P"].value
        return all(worth.value >= pawn for worth in self.values.values())


@dataclass(frozen=True)
class Study:
    screened: list[Screened]
    """The greatest gain first."""
    usual: Finalist
    finalists: list[Finalist]
    """The winner first."""
    usual_confirmation: Ladder
    winner_confirmation: Ladder
    """Games that had no part in choosing it."""
    connect_four: Ladder

    @property
    def winner(self) -> Finalist:
        return self.finalists[0]

    @property
    def ladders(self) -> dict[str, Ladder]:
        ladders = {
            "The winner": self.winner.ladder | self.winner_confirmation,
            "The usual game": self.usual.ladder | self.usual_confirmation,
            "Connect Four": self.connect_four,
        }
        return {name: dict(sorted(each.items())) for name, each in ladders.items()}


def mean_gain(ladder: Ladder) -> Estimate:
    """Each rung counts equally."""
    gains = [gain(pairs) for pairs in ladder.values()]
    margin = math.hypot(*(each.margin for each in gains))
    return Estimate(sum(each.value for each in gains) / len(gains), margin / len(gains))


def pooled_gain(ladder: Ladder) -> Estimate:
    """Each game counts equally, which gives the narrowest interval."""
    return gain(list(chain(*ladder.values())))


def usual_among(screened: Sequence[Screened]) -> Screened:
    return next(each for each in screened if each.candidate == USUAL)


def screen(experiments: Experiments, player: Player) -> Screened:
    pairs = experiments.pairs(player, SCREEN_NODES, SCREEN_PAIRS)
    values = player.weights.values
    pawn, *animals = (values[letter] for letter in letters_in(player.weights.variant))

    return Screened(
        candidate=player.candidate,
        gain=gain(pairs),
        character=Character.of(list(chain(*pairs))),
        weakest_animal=min(animals) / pawn,
    )


def chosen(screened: Sequence[Screened]) -> list[Candidate]:
    """The greatest gains, among those with the fewest faults."""
    usual = usual_among(screened)
    others = [each for each in screened if each is not usual]
    others.sort(key=lambda each: (len(each.faults(usual)), -each.gain.value))
    return [each.candidate for each in others[:FINALISTS]]


def climb(experiments: Experiments, player: Player, rungs: dict[int, int]) -> Ladder:
    return {nodes: experiments.pairs(player, nodes, rungs[nodes]) for nodes in rungs}


def measure(experiments: Experiments, player: Player) -> Finalist:
    level = experiments.level_games(player, LEVEL_NODES, LEVEL_GAMES)
    thinned = experiments.thinned_games(player, THINNED_NODES, THINNED_GAMES)
    values = piece_values(thinned)

    return Finalist(
        player=player,
        ladder=climb(experiments, player, FINAL_RUNGS),
        character=Character.of(level),
        values={each: values[each] for each in letters_in(player.weights.variant)},
    )


def run_study(experiments: Experiments) -> Study:
    players = experiments.train(candidates(), SCREEN_TRAINING)
    screened = [screen(experiments, player) for player in players]
    screened.sort(key=lambda each: -each.gain.value)

    players = experiments.train([USUAL, *chosen(screened)], FINAL_TRAINING)
    usual, *finalists = (measure(experiments, player) for player in players)
    finalists.sort(key=lambda each: (not each.every_animal_matters, -each.depth.value))

    connect_four = {
        nodes: experiments.connect_four_pairs(nodes, pairs)
        for nodes, pairs in FINAL_RUNGS.items()
    }
    return Study(
        screened=screened,
        usual=usual,
        finalists=finalists,
        usual_confirmation=climb(experiments, usual.player, CONFIRMING_RUNGS),
        winner_confirmation=climb(experiments, finalists[0].player, CONFIRMING_RUNGS),
        connect_four=connect_four,
    )
