"""Finding the mistakes in any game."""

from oihan import _native
from oihan._arguments import Progress
from oihan._native import CompiledGame, Controls, Limits, Stop
from oihan._review import Report
from oihan.search._any import Evaluate
from oihan.search._game import optional
from oihan.search._record import Record, native_record

# A game in Python is searched far more slowly than a compiled one.
_NODES_IN_PYTHON = 3000


class Review(Report):
    """Every move of a game, judged.

    `str(review)` is a summary, and a notebook shows the HTML report.
    """


def review(
    record: Record,
    *,
    nodes: int | None = None,
    depth: int | None = None,
    time: float | None = None,
    evaluator: Evaluate | None = None,
    progress: Progress | None = None,
    stop: Stop | None = None,
) -> Review:
    """Grades each move of a record by the expected score that it gave up.

    The limits are for each search. With none, there are 300,000 nodes for one of
    `oihan.games`, and 3,000 for a game in Python. An `evaluator` takes the place of the
    game's `evaluate`. `progress` gets the moves done and their total.

    The report shows each state as the game's `picture(state)` draws it in SVG, or else
    as its `diagram(state)` or its text.

    >>> first = search.review(search.Record(nim, 10, [1, 1])).rows()[0]
    >>> first["played"], first["best"], first["grade"]
    ('1', '2', 'blunder')
    """
    native = native_record(record, evaluator)
    is_unlimited = nodes is None and depth is None and time is None
    if is_unlimited and not isinstance(native.game.rules, CompiledGame):
        nodes = _NODES_IN_PYTHON

    limits = Limits(nodes=nodes, depth=depth, time=time)
    picture = optional(record.game, "picture")
    result: Review = _native.review_record(
        native, limits, Controls(progress, stop), picture=picture
    )
    return result
