"""Games that change their state in place, with `push` and `pop`."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from oihan.errors import InvalidGameError

Method = Callable[..., Any]


@dataclass(kw_only=True)
class BoardMethods:
    """How the native module moves a board about."""

    push: Method
    pop: Method
    copy: Method
    key: Method
    watches_all: bool = False
    """Whether every `pop` must be seen to restore the key, and not only a sample."""

    def play(self, board: Any, *move: Any) -> Any:
        """A new board, with the move made."""
        child = self.copy(board)
        self.push(child, *move)
        return child


def copier(game: object, own_copy: Method | None) -> Method:
    """The game's `copy`, or else a deep copy that leaves the game itself alone."""

    def copy(board: Any) -> Any:
        try:
            if own_copy is None:
                twin = deepcopy(board, {} if board is game else {id(game): game})
            else:
                twin = own_copy(board)
        except TypeError as error:
            raise InvalidGameError(f"{_CANNOT_COPY}: {error}") from error
        if twin is board or twin is None:
            raise InvalidGameError(_CANNOT_COPY)
        return twin

    return copy


_CANNOT_COPY = (
    "this needs a copy of the board, so give the game a method copy(board) that "
    "returns a new one"
)
