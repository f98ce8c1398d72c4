"""What searches find."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from oihan.search._tree import Node


@dataclass(frozen=True, kw_only=True)
class Choice:
    """One of the moves of the state that was searched."""

    move: Any
    """The move, as the game gave it."""
    value: float
    """What it is worth to the player who makes it."""
    pv: tuple[Any, ...]
    """The move, and for `alphabeta` the play expected to follow."""
    proved: bool
    """Whether the value is what perfect play gives."""
    visits: int | None
    """For `mcts`, the simulations that began with it."""


@dataclass(frozen=True, kw_only=True)
class Report:
    """What a search has found, at its end or so far."""

    move: Any
    """The move to play, or `None` if the search has none to give."""
    value: float | None
    """What the state is worth to the player to move: in the units of `outcome` if it is
    proved or forced, and otherwise an estimate. An unfinished `solve` has none."""
    pv: tuple[Any, ...]
    """The principal variation: the play expected, beginning with `move`."""
    proved: bool
    """Whether the value is what perfect play gives."""
    depth: int
    """The plies looked ahead; for `solve`, the length of `pv`."""
    nodes: int
    """The states visited; for `mcts`, the simulations."""
    time: float = field(compare=False)
    """The seconds taken."""
    choices: tuple[Choice, ...] = field(repr=False)
    """The moves, the best first: `multipv` of them for `alphabeta`, none for `solve`,
    and otherwise all."""
    win_in: int | None
    """For `alphabeta`, and `solve` with `shortest`, the plies to a forced win."""
    loss_in: int | None
    """The same for a forced loss."""
    least: float | None
    """For `solve`, the value is proved to be no less than this."""
    most: float | None
    """For `solve`, the value is proved to be no more than this."""
    tree: "Node | None" = field(default=None, repr=False, compare=False)
    """For `mcts` with `tree`, the root."""
