"""The experiments, each of which is a batch of jobs for the journal."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from oihan import baso
from oihan.baso.study import Game, play_level, play_pair, play_thinned

from study import connect_four
from study.candidates import Candidate
from study.journal import Journal

T = TypeVar("T")
Pair = tuple[Game, Game]


@dataclass(frozen=True)
class Player:
    """An engine that has learnt a variant."""

    candidate: Candidate
    weights: baso.Weights
    name: str
    """It also seeds the openings, so that another player's games are fresh ones."""


@dataclass(frozen=True)
class Experiments:
    journal: Journal
    scale: float
    """It multiplies every number of games."""

    def scaled(self, count: int) -> int:
        return max(2, round(count * self.scale))

    def train(self, candidates: Sequence[Candidate], count: int) -> list[Player]:
        """A player of each candidate, taught by so many games."""
        count = self.scaled(count)
        named = {f"{each.variant} after {count} games": each for each in candidates}
        jobs = {
            name: partial(baso.learn, candidate.variant, games=count)
            for name, candidate in named.items()
        }

        weights = self.journal.run(f"Learning from {count} games", jobs)
        return [Player(named[name], weights[name], name) for name in named]

    def pairs(self, player: Player, nodes: int, count: int) -> list[Pair]:
        job = partial(play_pair, player.weights, nodes)
        return self._repeat(f"{player.name}: pairs at {nodes} nodes", job, count)

    def level_games(self, player: Player, nodes: int, count: int) -> list[Game]:
        job = partial(play_level, player.weights, nodes)
        return self._repeat(f"{player.name}: level at {nodes} nodes", job, count)

    def thinned_games(self, player: Player, nodes: int, count: int) -> list[Game]:
        job = partial(play_thinned, player.weights, nodes)
        return self._repeat(f"{player.name}: thinned at {nodes} nodes", job, count)

    def connect_four_pairs(self, nodes: int, count: int) -> list[Pair]:
        job = partial(connect_four.play_pair, nodes)
        return self._repeat(f"Connect Four: pairs at {nodes} nodes", job, count)

    def _repeat(self, title: str, job: Callable[[int], T], count: int) -> list[T]:
        """Runs the job with so many seeds."""
        names = [f"{title}, number {number}" for number in range(self.scaled(count))]
        jobs = {name: partial(job, zlib.crc32(name.encode())) for name in names}
        return list(self.journal.run(title, jobs).values())
