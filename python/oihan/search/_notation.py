"""A game's moves and states as text."""

from dataclasses import dataclass
from typing import Any

from oihan._arguments import wrong_type
from oihan.errors import InvalidPositionError
from oihan.search._game import Method, Words, optional


@dataclass(frozen=True, kw_only=True)
class Notation(Words):
    """`Words`, with the parts that the native module has stand-ins for."""

    parse_move: Method | None
    diagram: Method | None
    player_names: list[str]


def words_of(game: object) -> Notation:
    """The game's own notation, with `str` for what it lacks."""
    own_move = optional(game, "write_move") or (lambda state, move: str(move))
    own_position = optional(game, "write_position") or str

    # The protocol parts moves by spaces and commands by lines.
    def write_move(state: Any, move: Any) -> str:
        return "".join(_words("write_move", own_move(state, move)))

    def write_position(state: Any) -> str:
        return " ".join(_words("write_position", own_position(state)))

    return Notation(
        write_move=write_move,
        write_position=write_position,
        parse_position=optional(game, "parse_position") or _cannot_parse,
        parse_move=optional(game, "parse_move"),
        diagram=optional(game, "diagram"),
        player_names=_player_names(game),
    )


def _player_names(game: object) -> list[str]:
    names = getattr(game, "player_names", None)
    names = names() if callable(names) else names
    if names is None:
        return ["First", "Second"]

    if not isinstance(names, (list, tuple)) or len(names) != 2:
        raise wrong_type("the game's player_names", "a pair of texts", names)
    return ["-".join(_words("player_names", name)) for name in names]


def _words(method: str, text: object) -> list[str]:
    if not isinstance(text, str):
        raise wrong_type(f"the answer of the game's {method}", "text", text)
    return text.split()


def _cannot_parse(text: str) -> Any:
    raise InvalidPositionError("the game has no parse_position")
