"""What a set of games says of a variant, apart from its depth."""

from collections.abc import Sequence
from dataclasses import dataclass

from study.estimates import Estimate, mean, percentage
from study.games import Game


@dataclass(frozen=True)
class Character:
    first_score: Estimate
    """In percent, as are the draws."""
    draws: Estimate
    plies: Estimate
    choices: Estimate
    lead_changes: Estimate

    @classmethod
    def of(cls, games: Sequence[Game]) -> "Character":
        return cls(
            first_score=mean([100 * game.first_score for game in games]),
            draws=percentage([game.first_score == 0.5 for game in games]),
            plies=mean([game.plies for game in games]),
            choices=mean([game.choices for game in games]),
            lead_changes=mean([game.lead_changes for game in games]),
        )
