"""Noticing an optional method or attribute whose name is misspelt."""

import inspect
from collections.abc import Iterator
from types import CodeType

from oihan.errors import InvalidGameError

_METHODS = (
    "bounds",
    "evaluate",
    "exact",
    "is_threatened",
    "key",
    "noisy_moves",
    "outcome_without_moves",
    "player",
    "plies_to_limit",
    "promise",
    "reversible_plies",
    "sensible_moves",
)
_SETTINGS = ("max_score", "max_states", "may_be_stuck", "repetitions_to_draw")

# Names that are more than one slip away, and still mean nothing else.
_SYNONYMS = {"eval": "evaluate", "evaluation": "evaluate"}


def check_spelling(game: object) -> None:
    """Refuses a game with an attribute that the search would silently pass over."""
    used = _names_used(game)
    for name in dir(game):
        if name.startswith("_") or name in used:
            continue

        meant = _meant_by(name)
        if meant is None or hasattr(game, meant):
            continue
        if meant in _SETTINGS or _takes_a_state(getattr(game, name, None)):
            raise InvalidGameError(
                f"the game has {name} but no {meant}; correct the name, "
                f"or set {meant} = None if it is something else"
            )


def _meant_by(name: str) -> str | None:
    plain = name.lower().replace("_", "")
    for known in (*_METHODS, *_SETTINGS):
        if _is_one_slip(plain, known.replace("_", "")):
            return known
    return _SYNONYMS.get(plain)


def _is_one_slip(typed: str, word: str) -> bool:
    """Whether at most one letter is added, missing, wrong or swapped with the next."""
    for index in range(len(word) + 1):
        if typed[index : index + 1] != word[index : index + 1]:
            typed, word = typed[index:], word[index:]
            swapped = typed[1::-1] + typed[2:]
            return word in (typed[1:], swapped) or word[1:] in (typed, typed[1:])
    return True


def _takes_a_state(value: object) -> bool:
    if not inspect.isroutine(value) or inspect.isbuiltin(value):
        return False
    return len(inspect.signature(value).parameters) > 0


def _names_used(game: object) -> set[str]:
    """The names that the game's own methods mention: those are its helpers."""
    kind = game if isinstance(game, type) else type(game)
    methods = inspect.getmembers(kind, inspect.isfunction)
    codes = [method.__code__ for name, method in methods if name != "__init__"]
    return {name for code in codes for name in _names_in(code)}


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)
