"""OpenSpiel's games. Only their states are touched, so nothing is imported from it."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Any

from oihan._arguments import wrong_type
from oihan.errors import InvalidGameError
from oihan.search._game import Adapter

ValueFunction = Callable[[Any], float]

# OpenSpiel's number for the player at a chance node.
_CHANCE = -1

# In these games, a state's text and its player say all that matters about the future.
# Others have rules on repetition or length, so their states go by their whole history.
_TOLD_BY_TEXT = frozenset(
    {
        "breakthrough",
        "clobber",
        "connect_four",
        "dots_and_boxes",
        "gomoku",
        "hex",
        "mancala",
        "mnk",
        "nim",
        "othello",
        "pentago",
        "tic_tac_toe",
        "y",
    }
)

# A state of OpenSpiel's can take kilobytes.
_MAX_STATES = 250_000


class OpenSpiel(Adapter):
    """Any of OpenSpiel's games for two players with perfect information and a zero sum.

    The states are OpenSpiel's own, and the moves are its actions. `value_function`
    estimates the return of player 0 in an unfinished state.

    `learn` takes its features from the observation tensor.

    A game with chance takes `expectiminimax` or `mcts`, with no `roll`. A value belongs
    to `player(state)`, which also names a player for a chance node and for the end.

    >>> import pyspiel
    >>> state = pyspiel.load_game("tic_tac_toe").new_initial_state()
    >>> search.solve(search.OpenSpiel(), state).value
    0
    """

    def __init__(self, value_function: ValueFunction | None = None) -> None:
        if value_function is not None and not callable(value_function):
            raise wrong_type("value_function", "callable", value_function)
        self.value_function = value_function

    def moves(self, state: Any) -> list[int]:
        """The legal actions."""
        actions: list[int] = state.legal_actions()
        return actions

    def play(self, state: Any, move: int) -> Any:
        """The state after an action."""
        return state.child(move)

    def outcome(self, state: Any) -> float | None:
        """The return of player 0, if the game is over."""
        return state.player_return(0) if state.is_terminal() else None

    def player(self, state: Any) -> int:
        """Who moves now, or after the last of the chance outcomes; at the end, 0."""
        player: int = state.current_player()
        if player == _CHANCE:
            return self.player(state.child(state.legal_actions()[-1]))
        return max(player, 0)

    def _game_of(self, state: Any) -> "_Rules":
        game = _spiel_game(state)
        _check_kind(game)

        # Chess960 calls itself deterministic, but starts by drawing a position.
        is_deterministic = game.get_type().chance_mode.name == "DETERMINISTIC"
        has_chance = state.is_chance_node() or not is_deterministic
        return _WithChance(self, game) if has_chance else _Rules(self, game)

    def _snapshot(self, state: Any) -> Any:
        _spiel_game(state)
        return state.clone()


class _Rules:
    """One of OpenSpiel's games. What it lacks comes from the adapter."""

    may_be_stuck = False
    max_states = _MAX_STATES

    def __init__(self, adapter: OpenSpiel, game: Any) -> None:
        self._adapter = adapter
        self._name = str(game)
        self.max_score = max(game.max_utility(), -game.min_utility())

        short_name = game.get_type().short_name
        if short_name in _TOLD_BY_TEXT:
            self.key = _text_key
        else:
            self.key = _pig_key if short_name == "pig" else _history_key

        self.has_tensors = not hasattr(adapter, "features")
        if self.has_tensors and game.get_type().provides_observation_tensor:
            self.features = self._observation

        if adapter.value_function is not None:
            self.evaluate = partial(self._value_for_mover, adapter.value_function)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._adapter, name)

    def __str__(self) -> str:
        return self._name

    def player(self, state: Any) -> int:
        player: int = state.current_player()
        if player == _CHANCE:
            why = "has a chance node, though it calls itself deterministic"
            raise InvalidGameError(f"{self._name} {why}")
        return max(player, 0)

    def reversible_plies(self, state: Any) -> int:
        """A state is known by its history, unless its game never repeats one."""
        return 0

    def _observation(self, state: Any) -> tuple[int, list[float]]:
        player = self.player(state)
        return player, state.observation_tensor(player)

    def _value_for_mover(self, value_function: ValueFunction, state: Any) -> float:
        value = value_function(state)
        return -value if self._adapter.player(state) == 1 else value


class _WithChance(_Rules):
    """A turn is a chance outcome and an action, of which either may be `None`.

    There is no action when the outcome gives the move to the other player, as a 1 does
    in Pig, ends the game, or leads to another chance node.
    """

    def player(self, state: Any) -> int:
        return self._adapter.player(state)

    def rolls(self, state: Any) -> dict[int | None, float]:
        return dict(state.chance_outcomes()) if state.is_chance_node() else {None: 1.0}

    def moves(self, state: Any, roll: int | None) -> Sequence[int | None]:
        if roll is None:
            return self._adapter.moves(state)

        rolled = state.child(roll)
        has_action = rolled.current_player() == self._adapter.player(state)
        return self._adapter.moves(rolled) if has_action else [None]

    def play(self, state: Any, roll: int | None, move: int | None) -> Any:
        child = state.clone()
        for action in (roll, move):
            if action is not None:
                child.apply_action(action)
        return child


def _text_key(state: Any) -> Hashable:
    return str(state), state.current_player()


def _pig_key(state: Any) -> Hashable:
    """Pig is drawn after a number of decisions, which its text leaves out."""
    decisions = sum(step.player != _CHANCE for step in state.full_history())
    return _text_key(state), decisions


def _history_key(state: Any) -> Hashable:
    """The text tells apart states that were set up, and so have no history."""
    return str(state), state.history_str()


def _spiel_game(state: Any) -> Any:
    if not hasattr(state, "get_game"):
        raise wrong_type("state", "one of OpenSpiel's", state)
    return state.get_game()


def _check_kind(game: Any) -> None:
    kind = game.get_type()
    needs = {
        "two players": game.num_players() == 2,
        "moves in turn": kind.dynamics.name == "SEQUENTIAL",
        "perfect information": kind.information.name == "PERFECT_INFORMATION",
        "a zero sum": kind.utility.name == "ZERO_SUM",
        "listed chance outcomes": kind.chance_mode.name != "SAMPLED_STOCHASTIC",
    }

    for need, is_met in needs.items():
        if not is_met:
            raise InvalidGameError(f"the search needs {need}, which {game} lacks")
