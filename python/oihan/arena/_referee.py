"""Any game of `oihan.search` in the arena, and over UGI."""

import sys
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from numbers import Real
from typing import Any, TextIO

from oihan import _native
from oihan._arguments import as_list
from oihan.arena._players import AnyPlayer, native_player
from oihan.arena._starts import digest_of_starts
from oihan.errors import InvalidGameError, InvalidOptionError
from oihan.search import OpenSpiel
from oihan.search._any import any_game
from oihan.search._game import Game, Methods, snapshot

_MAX_POINTS = 10_000


@dataclass(frozen=True, kw_only=True)
class _Conditions:
    name: str | None
    starts: str | None
    openings: list[Any]
    thinking: _native.Limits
    random_plies: int | None
    max_plies: int | None
    adjudication: str | None
    for_points: bool


@dataclass(frozen=True)
class Referee:
    """A game that `oihan.search` takes, with each opening played from both sides.

    The players are `"oihan"`, which is the search that suits the game, `"alphabeta"` or
    with dice `"expectiminimax"`, `"mcts"`, `"random"`, and other programs as
    `"ugi:COMMAND"`, `"uci:COMMAND"` or `"gtp:COMMAND"`. Each may have its own limits,
    as in `"mcts:simulations=200"` or `"oihan:level=3"`. A callable gets the state, and
    the roll if there are dice, and returns a move. An exception in the game's own
    methods ends the run.

    Give at most one of `time`, `nodes`, `depth` and `clock`.

    >>> referee = arena.Referee(nim, 21, random_plies=0)
    >>> results = arena.run(referee, ["alphabeta:depth=12", "random"], games=4)
    >>> results.matchups[0].score.mean > 0.5
    True
    """

    game: Game
    """The rules."""
    start: Any = ...
    """The state that games start from. By default it is the game's `start`."""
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
    """States to start from in turn."""
    random_plies: int | None = None
    """The random moves made first.

    By default there are up to 4, which do not decide the game, or none with `openings`
    or dice.
    """
    max_plies: int | None = None
    """A game is drawn after this many plies; by default 10,000."""
    adjudication: str | None = None
    """When a game is ended early, as for `BasoXake`."""
    for_points: bool = False
    """Whether margins count. They must be whole, and the game needs a `max_score`."""

    def _tournament(
        self,
        players: Sequence[str | _native.Callable],
        plan: _native.Plan,
        *,
        is_stored: bool,
    ) -> _native.Tournament:
        hosted = any_game(self.game, _start_of(self.game, self.start), self.name)
        openings = as_list(self.openings, "openings")
        name = self.name
        starts = None

        if not isinstance(hosted.rules, Methods):
            name = name or hosted.name
        else:
            if self.for_points:
                _demand_whole_points(hosted.rules)
            if name is None and _is_plain_openspiel(self.game, hosted.start):
                name = hosted.name
            if is_stored and name is not None:
                starts = digest_of_starts(self.game, [hosted.start, *openings])

        conditions = _Conditions(
            name=name,
            starts=starts,
            openings=[snapshot(self.game, state) for state in openings],
            thinking=_native.Limits(
                time=self.time,
                depth=self.depth,
                nodes=self.nodes,
                clock=self.clock,
                increment=self.increment,
            ),
            random_plies=self.random_plies,
            max_plies=self.max_plies,
            adjudication=self.adjudication,
            for_points=self.for_points,
        )
        return _native.search_tournament(hosted, conditions, players, plan)


def _start_of(game: object, start: Any) -> Any:
    if start is not ...:
        return start
    if not hasattr(game, "start"):
        raise TypeError("the game has no start, so give the state to start from")
    return game.start


def _demand_whole_points(methods: Methods) -> None:
    if methods.max_score is None:
        why = "for_points needs the game's max_score, which a forfeit loses"
        raise InvalidOptionError(f"invalid option: {why}")
    outcome = methods.outcome

    def whole_outcome(state: Any) -> Any:
        points = outcome(state)
        if isinstance(points, Real) and (
            points % 1 or abs(float(points)) > _MAX_POINTS
        ):
            why = f"for_points needs whole outcomes up to {_MAX_POINTS}"
            raise InvalidGameError(f"the game's outcome gave {points}, but {why}")
        return points

    methods.outcome = whole_outcome


def _is_plain_openspiel(game: object, state: Any) -> bool:
    """Whether it is one of OpenSpiel's own games, with none of the user's code."""
    if type(game) is not OpenSpiel or vars(game) != vars(OpenSpiel()):
        return False
    return type(state.get_game()).__module__.partition(".")[0] == "pyspiel"


def serve_ugi(
    game: Game,
    start: Any = ...,
    player: AnyPlayer | None = None,
    *,
    input: TextIO | None = None,
    output: TextIO | None = None,
) -> None:
    """Makes a game an engine of the Universal Game Interface (UGI).

    It answers the commands on `input`, by default standard input, until `quit` or the
    end. A move's text is the game's `write_move(state, move)`, or else its `str`. The
    command `position fen` needs the game's `parse_position(text)`. The `player` is by
    default `"alphabeta"`, or with dice `"oihan"`.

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

    if player is None:
        player = "alphabeta" if getattr(game, "rolls", None) is None else "oihan"

    hosted = any_game(game, _start_of(game, start))
    _native.serve_ugi(hosted, native_player(player), read, write)
