"""Describes what a stored value holds, by its public attributes, as plain JSON.

The freezing script records these descriptions with a release, and the tests make them
again with today's code.
"""

import dataclasses
import math
from enum import Enum
from typing import Any

import numpy as np
from oihan import backgammon as bg
from oihan import baso, games

CONTACT = "XGID=-b----E-C---eE---c-e----B-:0:0:1:00:1:2:0:5:10"
RACE = "XGID=-BBBBBB-AB------b-abbbbbb-:0:0:1:00:0:0:0:0:10"
BASO_MOVES = "a2a3 h7h6 b2b3"


def describe(value: Any) -> Any:
    if isinstance(value, Enum):
        return {"type": type(value).__name__, "value": value.value}
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, np.ndarray):
        return describe(value.tolist())
    if isinstance(value, list | tuple):
        return [describe(item) for item in value]
    if isinstance(value, dict):
        return {str(key): describe(item) for key, item in value.items()}
    return {"type": type(value).__name__, **describe(_attributes(value))}


def _attributes(value: Any) -> dict[str, Any]:
    if isinstance(value, BaseException):
        return {"args": value.args}
    if isinstance(value, bg.Position):
        return {"xgid": value.xgid, "gnubg_id": value.gnubg_id}
    if isinstance(value, bg.Play):
        return {"text": str(value), "dice": value.dice, "steps": value.steps}
    if isinstance(value, baso.Move | baso.Variant | games.State):
        return {"text": str(value)}
    if isinstance(value, baso.Board):
        # Only the repr shows the draw rules.
        return {"repr": repr(value), "fen": value.fen, "outcome": value.outcome}
    if (
        isinstance(value, bg.Engine | baso.Engine)
        or type(value).__module__ == games.__name__
    ):
        return {"repr": repr(value)}

    names = {name for name in dir(value) if not name.startswith("_")}
    if dataclasses.is_dataclass(value):
        # Properties of a dataclass only restate its fields.
        names &= {field.name for field in dataclasses.fields(value)}
    found = {name: getattr(value, name) for name in sorted(names)}
    attributes = {name: item for name, item in found.items() if not callable(item)}

    if isinstance(value, bg.Review | baso.Review):
        attributes["rows"] = value.rows()
        attributes["summary"] = str(value)
        attributes["html_length"] = len(value.to_html())
    if isinstance(value, bg.Review):
        attributes["players"] = value.players
    return attributes


def answers(
    engine: bg.Engine | baso.Engine, variant: baso.Variant | None = None
) -> Any:
    """What an engine's networks say with no search, which only its weights decide."""
    if variant is not None:
        return engine.evaluate(baso.Board(variant=variant, moves=["a2a3"]))
    if isinstance(engine, baso.Engine):
        boards = [baso.Board(), baso.Board(moves=BASO_MOVES.split())]
        return [engine.evaluate(board) for board in boards]
    return describe([engine.evaluate(position) for position in (CONTACT, RACE)])
