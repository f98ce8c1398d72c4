"""The top of a tree as text and as a picture."""

from collections.abc import Iterable
from html import escape
from typing import NamedTuple

_COLUMN = 190
_ROW = 40
_BOX_WIDTH = 150
_BOX_HEIGHT = 34
_MARGIN = 4
_LONGEST_WORD = 18
_THICKEST_EDGE = 7


class Row(NamedTuple):
    """A node. Each comes before its children, which are a level deeper."""

    level: int
    word: str
    visits: int
    value: float | None
    proved: bool

    @property
    def name(self) -> str:
        printable = "".join(filter(str.isprintable, self.word))
        is_long = len(printable) > _LONGEST_WORD
        return printable[: _LONGEST_WORD - 1] + "…" if is_long else printable

    @property
    def figures(self) -> str:
        visits = f"{self.visits:,} visit{'' if self.visits == 1 else 's'}"
        if self.value is None:
            return visits
        return f"{visits}, {'=' if self.proved else ''}{self.value:+.2f}"


def outline(rows: Iterable[Row]) -> str:
    return "\n".join(f"{'  ' * row.level}{row.name}: {row.figures}" for row in rows)


def svg(rows: list[Row]) -> str:
    """The root is at the left, and an edge is as thick as its share of the visits."""
    parts = []
    tops: list[int] = []
    top = _MARGIN

    for before, row in zip([None, *rows], rows, strict=False):
        # A first child stands beside its parent.
        if before is not None and row.level <= before.level:
            top += _ROW
        tops[row.level :] = [top]

        left = _MARGIN + row.level * _COLUMN
        if row.level:
            share = row.visits / max(rows[0].visits, 1)
            parts.append(_edge(left, tops[-2], top, share))
        parts.append(_box(left, top, row))

    width = max(row.level for row in rows) * _COLUMN + _BOX_WIDTH + 2 * _MARGIN
    height = top + _BOX_HEIGHT + _MARGIN
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'font-family="sans-serif" font-size="12">{"".join(parts)}</svg>'
    )


def _edge(left: int, parents_top: int, top: int, share: float) -> str:
    start = left - _COLUMN + _BOX_WIDTH
    bend = (start + left) // 2
    first, last = parents_top + _BOX_HEIGHT // 2, top + _BOX_HEIGHT // 2
    return (
        f'<path d="M{start} {first}C{bend} {first} {bend} {last} {left} {last}" '
        f'fill="none" stroke="#789" stroke-width="{1 + _THICKEST_EDGE * share:.1f}"/>'
    )


def _box(left: int, top: int, row: Row) -> str:
    return (
        f'<g transform="translate({left} {top})">'
        f'<rect width="{_BOX_WIDTH}" height="{_BOX_HEIGHT}" rx="5" stroke="#789" '
        f'fill="{"#dfeedd" if row.proved else "#f6f6f2"}"/>'
        f'<text x="7" y="14" font-weight="bold">{escape(row.name)}</text>'
        f'<text x="7" y="28">{row.figures}</text></g>'
    )
