"""The exceptions for bad input.

A file that cannot be opened raises the usual `OSError` instead.
"""


class OihanError(ValueError):
    """The base of every exception here."""


class InvalidPositionError(OihanError):
    """A FEN or ID is malformed, or describes something impossible."""


class InvalidVariantError(OihanError):
    """A variant of Baso Xake is malformed, or cannot be played."""


class InvalidDiceError(OihanError):
    """The dice are missing or out of range."""


class InvalidMoveError(OihanError):
    """The text is not a move or a play."""


class IllegalMoveError(OihanError):
    """The move, play or cube action breaks the rules in this position."""


class AmbiguousMoveError(OihanError):
    """The notation fits plays that reach different positions."""


class GameOverError(OihanError):
    """The game has already ended."""


class InvalidOptionError(OihanError):
    """An argument is out of range."""


class InvalidGameError(OihanError):
    """A method of a game written in Python gave an answer that it must not give."""


class InvalidFileError(OihanError):
    """A record, weights, table or results file cannot be understood."""


class PlayerError(OihanError):
    """An arena player could not be started, or failed outside a game."""
