"""Walking the tree of MCTS."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from oihan import _native
from oihan.search._any import any_game
from oihan.search._reports import Report
from oihan.search._tree_drawing import Row, outline, svg


@dataclass(frozen=True, eq=False)
class Node:
    """A state in the tree of `mcts`. `node[move]` is the one after a move or a roll.

    The tree is a copy, so walking it changes no later search. A node prints as an
    outline of its most visited lines, and a notebook draws them.

    >>> tree = search.mcts(nim, 50, simulations=300, tree=True).tree
    >>> tree.visits, tree[2].state, [node.move for node in tree[2].children]
    (300, 48, [...])
    """

    _handle: _native.TreeNode = field(repr=False)
    move: Any
    """The move or the roll that leads here, or `None` at the root."""
    _word: str = field(repr=False)
    visits: int
    """The simulations that came here, those of a reused tree included."""
    value: float | None
    """Their mean for the player who made the move or roll; at the root, for the player
    to move. It is `None` with no visit."""
    proved: bool
    """Whether the value is what perfect play gives."""
    prior: float
    """The move's share of the priors, or the roll's probability."""

    @property
    def state(self) -> Any:
        """The game's state here."""
        return self._handle.state()

    @cached_property
    def children(self) -> "tuple[Node, ...]":
        """The most visited first. There are none where the search went no farther."""
        nodes = (Node(*fields) for fields in self._handle.children())
        return tuple(sorted(nodes, key=lambda node: -node.visits))

    def __getitem__(self, move: Any) -> "Node":
        for child in self.children:
            if child.move == move:
                return child
        raise KeyError(move)

    def __iter__(self) -> "Iterator[Node]":
        return iter(self.children)

    def svg(self, depth: int = 3, width: int = 3) -> str:
        """A picture of the `width` most visited children of each node, `depth` deep."""
        return svg(list(self._rows(depth, width)))

    def _rows(self, depth: int, width: int, level: int = 0) -> Iterator[Row]:
        yield Row(level, self._word, self.visits, self.value, self.proved)
        if level < depth:
            for child in self.children[:width]:
                if child.visits or child.proved:
                    yield from child._rows(depth, width, level + 1)

    def _repr_svg_(self) -> str:
        return self.svg()

    def __str__(self) -> str:
        return outline(self._rows(depth=3, width=3))


def with_tree(
    report: Report, kept: _native.KeptTree | None, game: object, state: Any, roll: Any
) -> Report:
    """The report with the root of a tree, if one was kept."""
    if kept is None:
        return report

    root = _native.TreeNode(kept, any_game(game, state), roll)
    visits = sum(choice.visits or 0 for choice in report.choices)
    tree = Node(root, None, "root", visits, report.value, report.proved, 1.0)
    return replace(report, tree=tree)
