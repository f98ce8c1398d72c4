"""OpenSpiel's MCTS, set up as ours is."""

from typing import Any

import pyspiel

# Our default, in both programs.
EXPLORATION = 1.4


def mcts_bot(game: Any, simulations: int) -> Any:
    """With one random playout for each simulation, and with proofs backed up."""
    return pyspiel.MCTSBot(
        game,
        pyspiel.RandomRolloutEvaluator(n_rollouts=1, seed=1),
        uct_c=EXPLORATION,
        max_simulations=simulations,
        max_memory_mb=1000,
        solve=True,
        seed=1,
        verbose=False,
    )
