"""A game's moves and states as text, for transcripts and UGI."""

from typing import Any

from oihan._arguments import wrong_type
from oihan.errors import InvalidPositionError
from oihan.search._game import Words, optional


def words_of(game: object) -> Words:
    """The game's own notation, with `str` for what it lacks."""
    own_move = optional(game, "write_move") or (lambda state, move: str(move))
    own_position = optional(game, "write_position") or str

    # The protocol parts moves by spaces and commands by lines.
    def write_move(state: Any, move: Any) -> str:
        return "".join(_words("write_move", own_move(state, move)))

    def write_position(state: Any) -> str:
        return " ".join(_words("write_position", own_position(state)))

    return Words(
        write_move=write_move,
        write_position=write_position,
        parse_position=optional(game, "parse_position") or _cannot_parse,
    )


def _words(method: str, text: object) -> list[str]:
    if not isinstance(text, str):
        raise wrong_type(f"the answer of the game's {method}", "text", text)
    return text.split()


def _cannot_parse(text: str) -> Any:
    raise InvalidPositionError("the game has no parse_position")
