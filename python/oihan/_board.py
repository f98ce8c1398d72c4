"""The board in the browser."""

import os
import threading
from contextlib import suppress

from oihan import _native, backgammon, baso
from oihan._arguments import Path, wrong_type

# Windows sees Ctrl-C only between waits.
WAIT_SECONDS = 0.2


class BoardServer:
    """A board that is being served, until `close` or the end of a `with` block."""

    def __init__(self, server: _native.BoardServer) -> None:
        self._server = server
        self._closed = threading.Event()

    @property
    def url(self) -> str:
        """The page's address. Whoever has it can use the board."""
        return self._server.url

    def wait(self) -> None:
        """Serves until Ctrl-C, or until another thread closes it."""
        with self, suppress(KeyboardInterrupt):
            while not self._closed.wait(WAIT_SECONDS):
                pass

    def close(self) -> None:
        """Stops serving, and stops any work that the page has started."""
        self._server.close()
        self._closed.set()

    def __enter__(self) -> "BoardServer":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def board(
    subject: Path | backgammon.Position | baso.Board | None = None,
    *,
    weights: Path | None = None,
    port: int = 0,
    browser: bool = True,
    wait: bool = True,
) -> BoardServer:
    """Opens a board in the browser, as the command `oihan board` does.

    `subject` is a position, a file with a position or a recorded game, or a game's
    name. `weights` is a file from learning. It prints the address and serves until
    Ctrl-C; with `wait=False` it returns at once, and serves while the result is kept.

    >>> with oihan.board(bg.Position(), browser=False, wait=False) as server:
    ...     server.url
    'http://127.0.0.1:.../'
    """
    server = BoardServer(_native.BoardServer(_text(subject), weights, port, browser))
    if wait:
        print(f"The board is at {server.url}\nPress Ctrl-C to close it.", flush=True)
        server.wait()
    return server


def _text(subject: object) -> str | None:
    if subject is None or isinstance(subject, str):
        return subject
    if isinstance(subject, os.PathLike):
        # A path that is missing must not be read as a position.
        os.stat(subject)
        return os.fsdecode(subject)
    if isinstance(subject, backgammon.Position):
        return subject.xgid
    if isinstance(subject, baso.Board):
        moves = " ".join(map(str, subject.moves))
        return f"variant {subject.variant} fen {subject.start_fen} moves {moves}"
    raise wrong_type("subject", "a position, a file or a game's name", subject)
