"""Baso Xake on another board, with other armies or other powers."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

from oihan import _native
from oihan._arguments import as_list, wrong_type

T = TypeVar("T")


def _items(powers: Mapping[str, T] | None, name: str) -> list[tuple[str, T]]:
    if powers is None:
        return []
    if not isinstance(powers, Mapping):
        raise wrong_type(name, "a dict with a piece for each key", powers)
    return list(powers.items())


def _pieces(prey: Iterable[str]) -> list[str]:
    return list(prey) if isinstance(prey, str) else as_list(prey, "what is captured")


class Variant:
    """A board from 4×4 to 11×11, two armies, and each piece's steps and captures.

    `fen` is the starting position, which gives the board its size and each side its
    army. It may also be one of `names()`, or the whole text that `str(variant)` gives.

    `steps` and `captures` change the pieces that they name. A piece is its letter or
    its name, and what it captures is a text of letters or a list of pieces.

    >>> variant = baso.Variant("rwbwr/ppppp/5/5/PPPPP/RWBWR w", steps={"B": 2})
    >>> variant.width, variant.height, variant.captures["R"]
    (5, 6, 'PSR')
    >>> print(variant)
    rwbwr/ppppp/5/5/PPPPP/RWBWR w 0 1 B=2
    >>> len(baso.Board(variant=variant).legal_moves)
    5
    """

    def __init__(
        self,
        fen: str = "usual",
        *,
        steps: Mapping[str, int] | None = None,
        captures: Mapping[str, Iterable[str]] | None = None,
    ) -> None:
        self._variant = _native.BasoVariant(
            fen,
            steps=_items(steps, "steps"),
            captures=[
                (hunter, _pieces(prey)) for hunter, prey in _items(captures, "captures")
            ],
        )

    @classmethod
    def _wrap(cls, native: _native.BasoVariant) -> "Variant":
        variant = cls.__new__(cls)
        variant._variant = native
        return variant

    @staticmethod
    def names() -> list[str]:
        """The names that stand for a variant."""
        return _native.BasoVariant.names()

    @property
    def name(self) -> str | None:
        """Its name, if it has one."""
        return self._variant.name()

    @property
    def fen(self) -> str:
        """The starting position."""
        return self._variant.fen()

    @property
    def width(self) -> int:
        """The number of files."""
        return self._variant.width()

    @property
    def height(self) -> int:
        """The number of ranks."""
        return self._variant.height()

    @property
    def steps(self) -> dict[str, int]:
        """The most steps in a move, by each piece's letter."""
        return dict(self._variant.steps())

    @property
    def captures(self) -> dict[str, str]:
        """The letters of the pieces that each piece captures."""
        return dict(self._variant.captures())

    def _repr_svg_(self) -> str:
        start = _native.BasoBoard(
            None, variant=self._variant, repetitions=None, quiet_plies=None
        )
        return start.svg([])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Variant) and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))

    def __reduce__(self) -> tuple[type["Variant"], tuple[str]]:
        return Variant, (str(self),)

    def __str__(self) -> str:
        return self._variant.text()

    def __repr__(self) -> str:
        return f"Variant({self.name or str(self)!r})"


_USUAL = _native.BasoVariant("usual", steps=[], captures=[])


def native_variant(variant: Variant | str | None) -> _native.BasoVariant:
    """What the native module takes for a `Variant`, its text, or the usual game."""
    if variant is None:
        return _USUAL
    if isinstance(variant, str):
        variant = Variant(variant)
    if isinstance(variant, Variant):
        return variant._variant
    raise wrong_type("variant", "a Variant or its text", variant)
