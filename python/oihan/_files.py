"""Reading records."""

import os
from collections.abc import Callable
from typing import TypeVar

from oihan import _native
from oihan._arguments import Path
from oihan.errors import InvalidFileError

T = TypeVar("T")


def parse_file(path: Path, parse: Callable[[str], T]) -> T:
    """Parses a file's text, and names the file in any error."""
    text = _native.read_text(path)
    try:
        return parse(text)
    except InvalidFileError as error:
        raise InvalidFileError(f"{os.fspath(path)}: {error}") from None
