"""What both games' reviews can do."""

import html
import json
from dataclasses import dataclass, field
from typing import Any

from oihan import _native
from oihan._arguments import Path

# The keys of a decision's JSON that hold tables of their own.
_NESTED = ("candidates", "cube")


def flat(decision: dict[str, Any]) -> dict[str, Any]:
    """A decision without its tables."""
    return {key: value for key, value in decision.items() if key not in _NESTED}


@dataclass(frozen=True)
class Report:
    """A review's outputs."""

    _json: str = field(repr=False)
    _summary: str = field(repr=False, compare=False)
    _html: str = field(repr=False, compare=False)

    def rows(self) -> list[dict[str, Any]]:
        """One flat dictionary for each decision, ready for `pandas.DataFrame`."""
        decisions = json.loads(self._json)["decisions"]
        return [flat(decision) for decision in decisions]

    def to_json(self) -> str:
        """The totals and every decision as JSON."""
        return self._json

    def to_html(self) -> str:
        """The report as one page that loads nothing else."""
        return self._html

    def save_html(self, path: Path) -> None:
        """Writes that page, replacing the file in one step."""
        _native.write_export(path, self._html)

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles out of the notebook's.
        page = html.escape(self._html)
        style = "width:100%;height:40rem;border:0"
        frame = f'sandbox="allow-scripts" style="{style}"'
        return f'<iframe {frame} srcdoc="{page}"></iframe>'

    def __str__(self) -> str:
        return self._summary
