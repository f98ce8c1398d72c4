"""Positions as arguments, and in files."""

from collections.abc import Iterable, Sequence

from oihan import _native
from oihan._arguments import Path, as_list, wrong_type
from oihan._native import Position
from oihan.errors import OihanError

Dice = Sequence[int] | str


def as_position(position: Position | str, dice: Dice | None = None) -> Position:
    if isinstance(position, str):
        position = Position(position)
    elif not isinstance(position, Position):
        raise wrong_type("a position", "a Position or its ID", position)
    return position if dice is None else position.with_dice(dice)


def as_positions(positions: Iterable[Position | str]) -> list[Position]:
    batch = []
    for item, position in enumerate(as_list(positions, "positions")):
        try:
            batch.append(as_position(position))
        except (OihanError, TypeError) as error:
            raise of_item(item, error) from None
    return batch


def of_item(item: int, error: Exception) -> Exception:
    """The same error, about one position of a batch."""
    return type(error)(f"positions[{item}]: {error}")


def read_positions(path: Path) -> list[Position]:
    """The positions in an `.xgp` file, GNU Backgammon's SGF of a position, or any text.

    >>> from pathlib import Path
    >>> _ = Path("post.txt").write_text("Is 4HPwATDgc/ABMA a double?")
    >>> bg.read_positions("post.txt") == [bg.Position()]
    True
    """
    return _native.read_positions(path)
