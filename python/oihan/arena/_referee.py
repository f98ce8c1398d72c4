"""Any game of `oihan.search` in the arena, and over UGI."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from numbers import Real
from reprlib import repr as _brief
from typing import Any, TextIO

from oihan import _native
from oihan._arguments import as_list, wrong_type
from oihan.arena._players import AnyPlayer, native_player
from oihan.arena._starts import digest_of_starts
from oihan.errors import IllegalMoveError, InvalidGameError, InvalidOptionError
from oihan.search import OpenSpiel
from oihan.search._game import (
    Game,
    Method,
    Methods,
    methods_of,
    snapshot,
    without_dice,
)
from oihan.search._notation import words_of

_MAX_POINTS = 10_000


@dataclass(frozen=True, kw_only=True)
class _Conditions:
    label: str
    name: str | None
    starts: str
    start: Any
    openings: list[Any]
    thinking: _native.Limits
    random_plies: int | None
    max_plies: int | None
    for_points: bool


@dataclass(frozen=True)
class Referee:
    """A game that `oihan.search` takes, with each opening played from both sides.

    The players are `"alphabeta"`, `"mcts"`, `"random"` and `"ugi:COMMAND"`; with dice,
    `"expectiminimax"`, `"mcts"` and `"random"`. Each may have limits of its own, as in
    `"mcts:simulations=200"`. A callable gets the state, and the roll if there are dice,
    and returns a move. An exception in the game's own methods ends the run.

    Give at most one of `time`, `nodes`, `depth` and `clock`.

    >>> referee = arena.Referee(nim, 21, random_plies=0)
    >>> results = arena.run(referee, ["alphabeta:depth=12", "random"], games=4)
    >>> results.matchups[0].score.mean > 0.5
    True
    """

    game: Game
    """The rules."""
    start: Any
    """The state that games start from."""
    _: KW_ONLY
    name: str | None = None
    """What a results file knows the rules by. Change it when they or `evaluate` do."""
    time: float | None = None
    """The seconds for each move. With no limit given, it is 0.05."""
    nodes: int | None = None
    """The states searched, or the simulations, for each move."""
    depth: int | None = None
    """The plies searched for each move."""
    clock: float | None = None
    """Each player's seconds for the whole game."""
    increment: float = 0.0
    """The seconds added to the clock after each move."""
    openings: Sequence[Any] = ()
    """States to start from in turn, in a game without dice."""
    random_plies: int | None = None
    """The random moves made first.

    By default there are up to 4, which do not decide the game, or none with `openings`
    or dice.
    """
    max_plies: int | None = None
    """A game is drawn after this many plies; by default 10,000."""
    for_points: bool = False
    """Whether margins count. They must be whole, and the game needs a `max_score`."""

    def _tournament(
        self, players: Sequence[AnyPlayer], plan: _native.Plan, *, is_stored: bool
    ) -> _native.Tournament:
        methods = _methods(self.game, self.start)
        if self.for_points:
            methods.outcome = _in_whole_points(methods.outcome)

        natives = [native_player(player, _choose) for player in players]
        conditions = self._conditions(methods, is_stored=is_stored)
        return _native.search_tournament(methods, conditions, natives, plan)

    def _conditions(self, methods: Methods, *, is_stored: bool) -> _Conditions:
        start = snapshot(self.game, self.start)
        openings = as_list(self.openings, "openings")
        has_dice = methods.rolls is not None

        if has_dice and (openings or self.random_plies):
            why = "dice vary the games, so there are no openings or random_plies"
            raise InvalidOptionError(f"invalid option: {why}")
        if self.for_points and methods.max_score is None:
            why = "for_points needs the game's max_score, which a forfeit loses"
            raise InvalidOptionError(f"invalid option: {why}")

        random_plies = self.random_plies
        if random_plies is None and openings:
            random_plies = 0

        name = self._name(methods)
        starts = ""
        if is_stored and name is not None:
            starts = digest_of_starts(self.game, [start, *openings])

        return _Conditions(
            label=methods.variant or type(self.game).__name__,
            name=name,
            starts=starts,
            start=start,
            openings=[snapshot(self.game, state) for state in openings],
            thinking=_native.Limits(
                time=self.time,
                depth=self.depth,
                nodes=self.nodes,
                clock=self.clock,
                increment=self.increment,
            ),
            random_plies=random_plies,
            max_plies=self.max_plies,
            for_points=self.for_points,
        )

    def _name(self, methods: Methods) -> str | None:
        if self.name is None:
            return (
                methods.variant if _is_plain_openspiel(self.game, self.start) else None
            )
        if not isinstance(self.name, str):
            raise wrong_type("name", "text", self.name)
        return self.name


def _in_whole_points(outcome: Method) -> Method:
    def whole_outcome(state: Any) -> Any:
        points = outcome(state)
        if isinstance(points, Real) and (
            points % 1 or abs(float(points)) > _MAX_POINTS
        ):
            why = f"for_points needs whole outcomes up to {_MAX_POINTS}"
            raise InvalidGameError(f"the game's outcome gave {points}, but {why}")
        return points

    return whole_outcome


def _is_plain_openspiel(game: object, state: Any) -> bool:
    """Whether it is one of OpenSpiel's own games, with none of the user's code."""
    if type(game) is not OpenSpiel or vars(game) != vars(OpenSpiel()):
        return False
    return type(state.get_game()).__module__.partition(".")[0] == "pyspiel"


def serve_ugi(
    game: Game,
    start: Any,
    player: AnyPlayer = "alphabeta",
    *,
    input: TextIO | None = None,
    output: TextIO | None = None,
) -> None:
    """Makes a game without dice an engine of the Universal Game Interface (UGI).

    It answers the commands on `input`, by default standard input, until `quit` or the
    end. A move's text is the game's `write_move(state, move)`, or else its `str`. The
    command `position fen` needs the game's `parse_position(text)`.

    >>> import io
    >>> commands = io.StringIO("position startpos moves 1\\ngo depth 9\\n")
    >>> arena.serve_ugi(nim, 11, input=commands)
    info depth 1 ...
    bestmove 2
    """
    commands = input or sys.stdin
    replies = output or sys.stdout

    def read() -> bytes:
        return commands.readline().encode(errors="replace")

    def write(lines: bytes) -> None:
        replies.write(lines.decode())
        replies.flush()

    methods = without_dice(_methods(game, start), "a UGI engine")
    engine = native_player(player, _choose)
    _native.serve_ugi(methods, snapshot(game, start), engine, read, write)


def _methods(game: Game, start: Any) -> Methods:
    methods = methods_of(game, start)
    methods.words = words_of(game)
    return methods


def _choose(function: Callable[..., object], question: Any) -> str:
    """The index of the move that a player's function gives."""
    arguments, moves = question
    move = function(*arguments)
    if move not in moves:
        raise IllegalMoveError(f"illegal move {_brief(move)}")
    return str(moves.index(move))
