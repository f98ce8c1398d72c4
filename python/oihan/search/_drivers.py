"""The searches that estimate, and what they share with the solver."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal

from oihan import _native
from oihan._arguments import wrong_type
from oihan._native import Controls, Limits, Stop
from oihan.errors import InvalidDiceError, InvalidOptionError
from oihan.search._any import Evaluate, compiled_with, methods_with
from oihan.search._evaluator import Evaluator, checked
from oihan.search._game import (
    Game,
    Methods,
    Request,
    snapshot,
    with_limit_in_key,
    without_dice,
)
from oihan.search._hints import Pruning, pruning_of
from oihan.search._limits import MAX_ITEMS, bounded
from oihan.search._memory import Memory, Purpose, borrow
from oihan.search._model import Model
from oihan.search._reports import Report
from oihan.search._tree import with_tree

_DEFAULT_SIMULATIONS = 1000


@dataclass(frozen=True, kw_only=True)
class MctsOptions:
    seed: int
    exploration: float
    objective: str
    evaluator: Evaluator | Model | None
    batch: int
    playout_plies: int


def alphabeta(
    game: Game,
    state: Any,
    depth: int | None = None,
    *,
    time: float | None = None,
    nodes: int | None = None,
    multipv: int = 1,
    evaluator: Evaluate | None = None,
    pruning: Pruning | None = None,
    earlier: Iterable[Any] = (),
    threads: int = 1,
    memory: Memory | None = None,
    progress: Callable[[Report], object] | None = None,
    stop: Stop | None = None,
) -> Report:
    """The best move by minimax, searching one ply deeper at a time.

    States at the depth limit are worth what the game's `evaluate` says, or else 0, and
    a forced win beats any evaluation. With no limit it goes on until the value is
    proved. `progress` is called after each depth.

    An `evaluator` takes the place of `evaluate`: a `Model`, or a function of a state.
    `multipv` moves get a value and a line. `earlier` has the states before this one,
    oldest first, for a game with `repetitions_to_draw`. Without `pruning`, by default
    the game's own, the value is that of plain minimax.

    >>> report = search.alphabeta(nim, 10, depth=8)
    >>> report.move, report.value, report.proved, report.win_in
    (2, 1, True, 5)
    """
    limits = Limits(depth=depth, time=time, nodes=nodes)
    request = request_for(game, state, earlier, limits, Controls(progress, stop))
    pruning = pruning_of(game, pruning)
    purpose = Purpose(game, "alphabeta", (multipv, evaluator, pruning))
    if compiled := compiled_for(game, evaluator, has_dice=False):
        with _engine(memory, purpose, compiled, threads, pruning=pruning) as engine:
            return engine.search(request, state, None, multipv)

    methods = without_dice(methods_with(game, state, evaluator), "alphabeta")
    methods.pruning = pruning
    with searcher_in(memory, purpose, methods, threads) as searcher:
        return _native.search_alphabeta(searcher, request, multipv=multipv)


def expectiminimax(
    game: Game,
    state: Any,
    roll: Any = None,
    *,
    depth: int | None = None,
    time: float | None = None,
    nodes: int | None = None,
    evaluator: Evaluate | None = None,
    threads: int = 1,
    memory: Memory | None = None,
    progress: Callable[[Report], object] | None = None,
    stop: Stop | None = None,
) -> Report:
    """The expected outcome of a game with dice, and after a `roll` the best move.

    Without a roll it gives the value before the dice are thrown, and no move; a state
    with only one roll needs none. A ply is a roll and a move. States at the depth limit
    are worth what the game's `evaluate` says, in the units of `outcome`, or else 0.
    An `evaluator` takes its place: a `Model`, or a function of a state.

    >>> report = search.expectiminimax(dice_nim, 9, roll=4)
    >>> report.move, report.proved
    (2, True)
    >>> round(search.expectiminimax(dice_nim, 2).value, 3)
    0.667
    """
    limits = Limits(depth=depth, time=time, nodes=nodes)
    request = request_for(game, state, (), limits, Controls(progress, stop))
    purpose = Purpose(game, "expectiminimax", evaluator)
    if compiled := compiled_for(game, evaluator, has_dice=True):
        with _engine(memory, purpose, compiled, threads) as engine:
            return engine.search(request, state, roll, MAX_ITEMS)

    methods = with_limit_in_key(methods_with(game, state, evaluator))
    with searcher_in(memory, purpose, methods, threads) as searcher:
        return _native.search_expectiminimax(searcher, request, roll=roll)


def mcts(
    game: Game,
    state: Any,
    simulations: int | None = None,
    *,
    roll: Any = None,
    time: float | None = None,
    nodes: int | None = None,
    depth: int | None = None,
    seed: int = 0,
    exploration: float = 1.4,
    objective: Literal["score", "win"] = "score",
    playout_plies: int = 2000,
    evaluator: Evaluator | Model | None = None,
    batch: int = 1,
    tree: bool = False,
    earlier: Iterable[Any] = (),
    threads: int = 1,
    memory: Memory | None = None,
    progress: Callable[[Report], object] | None = None,
    stop: Stop | None = None,
) -> Report:
    """The best move by Monte Carlo tree search, which needs nothing but the rules.

    Each simulation adds a state to the tree, and values it by random play. `nodes` is
    another name for `simulations`, and with no limit and no `stop` there are 1,000. It
    ends early once the value is proved. The same `seed` gives the same result, unless
    the limit is a time. A game with dice needs the `roll`.

    A larger `exploration` tries doubtful moves more. The `objective` is the mean
    outcome, or with `"win"` any win as 1 and any loss as -1. Random play that is not
    over after `playout_plies` counts as a draw.

    An `evaluator` takes the place of random play. It is a `Model`, or a function that
    gets a list of up to `batch` of `Leaf`, and gives each a value for its player to
    move, or a pair of a value and priors: a weight for each move, by which moves are
    then chosen (PUCT). A value of `None` is left to random play.

    With `tree`, the report has a copy of the search's tree, to walk or to draw.

    >>> search.mcts(nim, 10, simulations=1000, seed=1).move
    2
    >>> def network(leaves):
    ...     return [(0.9 if leaf.state % 4 else -0.9, leaf.moves) for leaf in leaves]
    >>> search.mcts(nim, 101, simulations=500, evaluator=network, batch=8).move
    1
    """
    if simulations is not None and nodes is not None:
        raise InvalidOptionError("invalid option: give simulations or nodes, not both")
    if simulations is not None:
        if simulations < 0:
            raise InvalidOptionError("invalid option: simulations is negative")
        nodes = simulations
    if all(limit is None for limit in (nodes, time, depth, stop)):
        nodes = _DEFAULT_SIMULATIONS

    limits = Limits(depth=depth, time=time, nodes=nodes)
    request = request_for(game, state, earlier, limits, Controls(progress, stop))
    options = MctsOptions(
        seed=seed,
        exploration=exploration,
        objective=objective,
        evaluator=evaluator,
        batch=batch,
        playout_plies=playout_plies,
    )

    purpose = Purpose(game, "mcts", options)
    if compiled := compiled_with(game, evaluator):
        with _engine(memory, purpose, compiled, threads, options) as engine:
            report = engine.search(request, state, roll, MAX_ITEMS)
            return with_tree(report, engine.tree() if tree else None, game, state, roll)

    methods = methods_for_mcts(game, state, evaluator)
    if roll is not None and methods.rolls is None:
        raise InvalidDiceError("invalid dice: the game has no rolls")

    with searcher_in(memory, purpose, methods, threads) as searcher:
        report = _native.search_mcts(searcher, request, options, roll=roll)
        kept = _native.mcts_tree(searcher, options) if tree else None
        return with_tree(report, kept, game, state, roll)


def methods_for_mcts(
    game: Game, state: Any, evaluator: Evaluator | Model | None
) -> Methods:
    """The game's methods, with a model or an evaluator of batches."""
    if evaluator is None or isinstance(evaluator, Model):
        return methods_with(game, state, evaluator)
    return replace(methods_with(game, state, None), evaluator=checked(evaluator))


def compiled_for(
    game: Game, evaluator: Evaluate | None, *, has_dice: bool
) -> _native.CompiledGame | None:
    compiled = compiled_with(game, evaluator)
    return compiled if compiled and compiled.has_dice() == has_dice else None


def _engine(
    memory: Memory | None,
    purpose: Purpose,
    compiled: _native.CompiledGame,
    threads: int,
    options: MctsOptions | None = None,
    pruning: Pruning | None = None,
) -> AbstractContextManager[_native.CompiledEngine]:
    new_engine = partial(compiled.engine, purpose.driver, threads, options, pruning)
    return borrow(memory, purpose.refined(threads), new_engine)


def searcher_in(
    memory: Memory | None, purpose: Purpose, methods: Methods, threads: int
) -> AbstractContextManager[_native.Searcher]:
    if threads != 1:
        why = "a search that calls Python has one thread"
        raise InvalidOptionError(f"invalid option: {why}")

    has_playouts = purpose.driver == "mcts"
    new_searcher = partial(_native.Searcher, methods, has_playouts=has_playouts)
    kind = (methods.variant, methods.rolls is None)
    return borrow(memory, purpose.refined(kind), new_searcher)


def request_for(
    game: Game, state: Any, earlier: Iterable[Any], limits: Limits, controls: Controls
) -> Request:
    if isinstance(earlier, str | bytes) or not isinstance(earlier, Iterable):
        raise wrong_type("earlier", "a list or another iterable", earlier)

    return Request(
        state=snapshot(game, state),
        earlier=[
            snapshot(game, each)
            for each in bounded(earlier, "earlier", InvalidOptionError)
        ],
        limits=limits,
        controls=controls,
    )
