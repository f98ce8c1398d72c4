"""Opponents for people, and a game against one in the terminal."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from oihan import _native
from oihan._arguments import Path, as_list
from oihan._native import Controls, Limits, Stop
from oihan.search._any import Evaluate, any_game
from oihan.search._game import Game, snapshot, start_of
from oihan.search._record import Record, native_record


def choose(
    game: Game,
    state: Any,
    roll: Any = None,
    *,
    level: int = 3,
    seed: int = 0,
    time: float | None = None,
    evaluator: Evaluate | None = None,
    earlier: Iterable[Any] = (),
    stop: Stop | None = None,
) -> Any:
    """The move of a player whose `level` is from 1, for beginners, to 10.

    A game with dice needs the `roll`. `seed` decides among the weaker levels' choices,
    and `time` may cut a slow search short. An `evaluator` takes the place of the game's
    `evaluate`; with neither, the levels use MCTS.

    >>> search.choose(nim, 10, level=7)
    2
    >>> search.choose(dice_nim, 3, roll=5, level=4)
    3
    """
    return _native.choose_at_level(
        any_game(game, state, evaluator=evaluator),
        Limits(time=time),
        Controls(stop=stop),
        roll=roll,
        level=level,
        seed=seed,
        earlier=[snapshot(game, each) for each in as_list(earlier, "earlier")],
    )


def play(
    game: Game,
    start: Any = None,
    *,
    level: int | None = 3,
    player: int = 0,
    seed: int | None = None,
    time: float | None = None,
    evaluator: Evaluate | None = None,
    file: Path | None = None,
) -> Record:
    """Plays against you with `input` and `print`, and returns the record.

    `start` is a state, or a `Record` to go on from; by default it is the game's own
    `start`. You are `player` 0, who starts, or 1. With `level=None`, two people play.
    `seed` fixes the dice and the computer's lapses, and the other options are those of
    `choose`. A new `file` gets the game after every move, so Ctrl-C loses nothing.

    Type a move, or `hint`, `undo`, `moves`, `id`, `save FILE` or `quit`. The call ends
    with the game, with `quit` or with the input.

    >>> record = search.play(games.Othello(), level=5)  # doctest: +SKIP
    """
    start = start_of(game, start)
    record = start if isinstance(start, Record) else Record(game, start)
    fields = _native.play_in_terminal(
        native_record(replace(record, game=game), evaluator),
        (_say, _ask),
        Limits(time=time),
        level=level,
        player=player,
        seed=seed,
        file=file,
    )
    return Record(game, **fields)


def _say(text: str) -> None:
    print(text, flush=True)


def _ask() -> str | None:
    try:
        # A byte that is no text comes as a surrogate, which Rust cannot take.
        return input("> ").encode(errors="replace").decode()
    except EOFError:
        return None
