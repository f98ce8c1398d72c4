"""What a game is, and finding its methods."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, fields, replace
from numbers import Integral, Real
from types import ModuleType
from typing import Any, Protocol

from oihan import _native
from oihan._arguments import wrong_type
from oihan.errors import InvalidGameError, InvalidOptionError
from oihan.search import _dice, _mutation
from oihan.search._boards import BoardMethods, copier
from oihan.search._hints import Hints, Pruning, pruning_of
from oihan.search._numbering import Numbers

Method = Callable[..., Any]

_MAX_STATES = 1_000_000

# A game that moves one board about is written to spare memory, and its keys are large.
_STORED_BOARDS = 60_000

_HINTS = tuple(each.name for each in fields(Hints))

# Positions are numbered in 31 bits.
_LARGEST_COUNT = 2**31 - 1


class Game(Protocol):
    """The rules of a game. Any object with these two methods and `play` is one.

    `play(state, move)` gives the state after a legal move. A state is anything
    hashable, and is never changed. A move is any object. In the place of `play`, a game
    may have `push(board, move)`, `pop(board)` and `key(board)`.
    docs/python-search.md has the optional methods, for extra turns, dice and speed.
    """

    def moves(self, state: Any, /, *args: Any, **kwargs: Any) -> Iterable[Any]:
        """The legal moves of a state that has no outcome. With none, it is a draw."""

    def outcome(self, state: Any, /) -> float | None:
        """`None` while play goes on; else 1, 0, -1 or a margin for the side to move."""


@dataclass(frozen=True, kw_only=True)
class Words:
    """A game's notation."""

    write_move: Method
    write_position: Method
    parse_position: Method


@dataclass(kw_only=True)
class Methods:
    """A game in the one form that the native module takes."""

    moves: Method
    play: Method
    outcome: Method
    player: Method | None
    evaluate: Method | None
    key: Method | None
    bounds: Method | None
    exact: Method | None
    outcome_without_moves: Method | None
    hints: Hints
    pruning: Pruning | None
    board: BoardMethods | None
    plies_to_limit: Method | None
    reversible_plies: Method | None
    features: Method | None
    symmetries: Method | None
    may_be_stuck: bool
    max_score: float | None
    repetitions_to_draw: int | None
    max_states: int
    stored_states: int
    rolls: Method | None = None
    play_takes_roll: bool = False
    watched_play: Method | None = None
    evaluator: Method | None = None
    numbering: Numbers | None = None
    digest: Method | None = None
    has_tensors: bool = False
    model: _native.Model | None = None
    model_name: str = ""
    words: Words | None = None
    variant: str | None = None
    """Which of an adapter's games it is."""


@dataclass(frozen=True)
class Request:
    """The arguments that every search has, as the native module takes them."""

    state: Any
    earlier: list[Any] = field(default_factory=list)
    limits: _native.Limits = field(default_factory=_native.Limits)
    controls: _native.Controls = field(default_factory=_native.Controls)


class Adapter(ABC):
    """A family of games, of which a state says which is meant."""

    @abstractmethod
    def _game_of(self, state: Any) -> Any:
        """The game, whose `str` tells it from the others."""

    @abstractmethod
    def _snapshot(self, state: Any) -> Any:
        """A copy that stays as it is when the caller plays on."""


def snapshot(game: object, state: Any) -> Any:
    """The state to search for one that the caller gave."""
    return game._snapshot(state) if isinstance(game, Adapter) else state


def methods_of(game: object, state: Any) -> Methods:
    """Finds what the game has, and checks it as far as can be done without playing."""
    if isinstance(game, Adapter):
        member = game._game_of(state)
        name = str(member)
        return replace(
            _methods(member),
            variant=name,
            model_name=name,
            has_tensors=member.has_tensors,
        )

    methods = _methods(game)
    methods.model_name = _model_name(game) if methods.features else ""
    if methods.board is None:
        methods.watched_play = _mutation.watched(game, methods.play, methods.key, state)
    return methods


def _methods(game: object) -> Methods:
    moves = _required(game, "moves")
    board = _board_methods(game)
    max_states = _count(game, "max_states", least=1)
    methods = Methods(
        moves=moves,
        play=board.play if board else _required(game, "play"),
        board=board,
        outcome=_required(game, "outcome"),
        player=optional(game, "player"),
        evaluate=optional(game, "evaluate"),
        key=optional(game, "key"),
        bounds=optional(game, "bounds"),
        exact=optional(game, "exact"),
        outcome_without_moves=optional(game, "outcome_without_moves"),
        hints=Hints(**{name: optional(game, name) for name in _HINTS}),
        pruning=pruning_of(game),
        plies_to_limit=optional(game, "plies_to_limit"),
        reversible_plies=optional(game, "reversible_plies"),
        features=optional(game, "features"),
        symmetries=optional(game, "symmetries"),
        may_be_stuck=getattr(game, "may_be_stuck", True) is not False,
        max_score=_max_score(game),
        repetitions_to_draw=_count(game, "repetitions_to_draw", least=2),
        max_states=max_states or _MAX_STATES,
        stored_states=max_states or (_STORED_BOARDS if board else _MAX_STATES),
    )

    rolls = getattr(game, "rolls", None)
    if rolls is not None:
        _dice.check_moves(methods.moves)
        methods.rolls = _dice.weighted_rolls(rolls)
        play_with_roll = _dice.play_with_roll(board.push if board else methods.play)
        if board:
            board.push = play_with_roll or board.push
        else:
            methods.play = play_with_roll or methods.play
        methods.play_takes_roll = play_with_roll is not None
        return with_limit_in_key(methods)
    return methods


def _board_methods(game: object) -> BoardMethods | None:
    """Those of a game that has `push` in the place of `play`."""
    if optional(game, "play") is not None or optional(game, "push") is None:
        return None
    return BoardMethods(
        push=_required(game, "push"),
        pop=_required(game, "pop"),
        key=_required(game, "key"),
        copy=copier(game, optional(game, "copy")),
    )


def _model_name(game: object) -> str:
    """The game's `name`, or else its class with the plain settings it was made with."""
    name = getattr(game, "name", None)
    if isinstance(name, str):
        return name
    if isinstance(game, type | ModuleType):
        return game.__name__

    code = getattr(type(game).__init__, "__code__", None)
    count = code.co_argcount + code.co_kwonlyargcount if code else 0
    settings = [
        f"{name}={value!r}"
        for name in (code.co_varnames[1:count] if code else ())
        if _is_plain(value := getattr(game, name, None))
    ]
    return type(game).__name__ + (f"({', '.join(settings)})" if settings else "")


def _is_plain(value: object) -> bool:
    if isinstance(value, tuple | list):
        return all(map(_is_plain, value))
    return type(value) in (bool, int, float, str)


def usual_start(game: object) -> Any:
    """The game's own `start`, which may be a method, or `None`."""
    return _setting(game, "start")


def start_of(game: object, start: Any) -> Any:
    """The start that was given, or else the game's own."""
    start = usual_start(game) if start is None else start
    if start is None:
        raise InvalidOptionError("invalid option: give the start of the game")
    return start


def with_limit_in_key(methods: Methods) -> Methods:
    """For a search that knows no repetitions, and so needs only one kind of key."""
    key = methods.key
    plies_to_limit = methods.plies_to_limit
    if key is not None and plies_to_limit is not None:
        methods.key = lambda state: (key(state), plies_to_limit(state))
    methods.plies_to_limit = None
    return methods


def without_dice(methods: Methods, driver: str) -> Methods:
    """Refuses a game that the driver cannot search."""
    if methods.rolls is not None:
        raise InvalidGameError(
            f"the game has rolls, which {driver} cannot search; "
            "use expectiminimax, mcts or retrograde"
        )
    return methods


def optional(game: object, name: str) -> Method | None:
    """A method of the game. Data of that name, such as a board's bounds, is not one."""
    method = getattr(game, name, None)
    return method if callable(method) else None


def idle() -> None:
    """Lets Python handle Ctrl-C and switch threads, when the native module calls it."""


def _required(game: object, name: str) -> Method:
    method = optional(game, name)
    if method is None or _lacks_instance(game, name):
        raise wrong_type("game", f"an object with the method {name}", game)
    return method


def _lacks_instance(game: object, name: str) -> bool:
    """Whether it is a class whose method needs an instance, as `Nim` for `Nim()`."""
    if not isinstance(game, type):
        return False
    return _dice.required_parameters(getattr(game, name))[:1] == ["self"]


def _setting(game: object, name: str) -> object:
    value = getattr(game, name, None)
    return value() if callable(value) else value


def _max_score(game: object) -> float | None:
    value = _setting(game, "max_score")
    if value is None:
        return None
    if not isinstance(value, Real):
        raise wrong_type("the game's max_score", "a number", value)

    if not 0 < float(value) < math.inf:
        why = f"must be positive and finite, not {value}"
        raise InvalidGameError(f"the game's max_score {why}")
    return float(value)


def _count(game: object, name: str, *, least: int) -> int | None:
    value = _setting(game, name)
    if value is None:
        return None
    if not isinstance(value, Integral):
        raise wrong_type(f"the game's {name}", "an integer", value)

    if not least <= int(value) <= _LARGEST_COUNT:
        allowed = f"from {least} to {_LARGEST_COUNT}"
        raise InvalidGameError(f"the game's {name} must be {allowed}, not {value}")
    return int(value)
