"""The classics' names and options."""

from numbers import Integral

from oihan import _native
from oihan._arguments import wrong_type
from oihan.search._compiled import Compiled, CompiledWithDice
from oihan.search._model import Model


def _named(title: str, **options: int) -> _native.CompiledGame:
    given = ",".join(f"{name}={value}" for name, value in options.items())
    return _native.CompiledGame(f"{title}:{given}")


def _flag(name: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise wrong_type(name, "True or False", value)
    return value


def _count(name: str, value: object) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise wrong_type(name, "an integer", value)
    return int(value)


class ConnectFour(Compiled):
    """Connect Four. A move is a column, `"1"` to `"7"`.

    A position is written as its rows from the top, and is also read from the columns
    played. Without `hints`, searches get no bounds, sensible moves or ordering. With
    `margins`, a win scores 22 less the winner's discs, and not 1.

    >>> game = games.ConnectFour(margins=True)
    >>> search.solve(game, game.parse_position("4455")).value
    18
    """

    def __init__(self, *, hints: bool = True, margins: bool = False) -> None:
        options = {"hints": _flag("hints", hints), "margins": _flag("margins", margins)}
        super().__init__(_named("Connect Four", **options))


class Othello(Compiled):
    """Othello. A move is a square such as `"d3"`, or `"pass"`.

    The outcome is the lead in discs, with the empty squares going to the winner. A
    position is 64 of `X`, `O` and `-` from a1 to h8, a space, and `X` or `O` to move;
    the moves played are read too. Without `hints`, the solver gets no ordering, and
    the features are the discs alone, without the squares where each side can play.

    >>> game = games.Othello()
    >>> game.moves(game.parse_position("f5d6"))
    ['c3', 'c4', 'c5', 'c6', 'c7']
    """

    def __init__(self, *, hints: bool = True) -> None:
        super().__init__(_named("Othello", hints=_flag("hints", hints)))

    @property
    def model(self) -> Model:
        """The built-in model, for any search's `evaluator`."""
        return Model(_native.Model.othello())


class Breakthrough(Compiled):
    """Breakthrough on a chess board. A move is two squares, as in `"a2a3"`.

    >>> game = games.Breakthrough()
    >>> game.write_position(game.play(game.start, "a2b3"))
    'pppppppp/pppppppp/8/8/8/1P6/1PPPPPPP/PPPPPPPP b'
    """

    def __init__(self) -> None:
        super().__init__(_named("Breakthrough"))


class Kalah(Compiled):
    """Kalah with six pits a side, and up to 21 `seeds` in each.

    A move is a pit, from `"1"` to `"6"` towards the store, and the outcome is the lead.
    A position is South's pits and store, North's, and `S` or `N` to move.

    >>> game = games.Kalah(seeds=2)
    >>> search.solve(game, game.start).value
    6
    """

    def __init__(self, seeds: int = 4) -> None:
        super().__init__(_named("Kalah", seeds=_count("seeds", seeds)))


class Ur(CompiledWithDice):
    """The Royal Game of Ur by Finkel's rules, with up to 7 `pieces` a side.

    A move is two squares of the track, as in `"3-5"`, or `"pass"`. Pieces wait on 0 and
    finish on 15. A position is each side's squares, and `L` or `D` to roll.

    >>> game = games.Ur(pieces=2)
    >>> game.moves(game.parse_position("0,3 0,0 L"), 2)
    ['3-5', '0-2']
    """

    def __init__(self, pieces: int = 7) -> None:
        super().__init__(_named("Ur", pieces=_count("pieces", pieces)))


class Pig(CompiledWithDice):
    """Pig, to a `goal` of up to 10,000.

    A move says what is done with the roll just made: `"hold+5"`, `"roll+5"`, or
    `"bust"` after a 1. A position is both scores, the turn's total, and 1 or 2 to roll.

    >>> game = games.Pig()
    >>> search.expectiminimax(game, game.parse_position("0 0 30 1"), 5, depth=3).move
    'hold+5'
    """

    def __init__(self, goal: int = 100) -> None:
        super().__init__(_named("Pig", goal=_count("goal", goal)))
