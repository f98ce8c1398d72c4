"""Results as tables, for `print` and for notebooks."""

import html
from dataclasses import dataclass

_GAP = "  "


@dataclass(frozen=True)
class Table:
    """Rows of text under their headings. The first column names each row."""

    rows: list[dict[str, str]]
    note: str = ""

    def _lines(self) -> list[list[str]]:
        """The headings and then the rows, without the columns that are all empty."""
        headings = [
            heading
            for heading in (self.rows[0] if self.rows else ())
            if any(row[heading] for row in self.rows)
        ]
        body = [[row[heading] for heading in headings] for row in self.rows]
        return [headings, *body] if body else []

    def to_text(self) -> str:
        lines = self._lines()
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]

        text = []
        for name, *figures in lines:
            cells = [name.ljust(widths[0]), *map(str.rjust, figures, widths[1:])]
            text.append(_GAP.join(cells).rstrip())
        return "\n\n".join(filter(None, ["\n".join(text), self.note]))

    def to_html(self) -> str:
        rows = []
        for number, cells in enumerate(self._lines()):
            tag = "th" if number == 0 else "td"
            row = "".join(f"<{tag}>{html.escape(cell)}</{tag}>" for cell in cells)
            rows.append(f"<tr>{row}</tr>")

        note = html.escape(self.note).replace("\n", "<br>")
        return f"<table>{''.join(rows)}</table><p>{note}</p>"


class Tabular:
    """A result that shows itself as a table."""

    def _table(self) -> Table:
        raise NotImplementedError

    def __str__(self) -> str:
        return self._table().to_text()

    def _repr_html_(self) -> str:
        return self._table().to_html()


def percent(chance: float | None, decimals: int = 1) -> str:
    return "" if chance is None else f"{chance:.{decimals}%}"


def figure(number: float | None, style: str = ".3f") -> str:
    return "" if number is None else format(number, style)
