"""What both games' reviews can do."""

import json
from dataclasses import dataclass, field
from typing import Any

from oihan import _native
from oihan._common import Path


@dataclass(frozen=True)
class Report:
    """A review's outputs. `str(review)` is a summary for the terminal, and in a notebook it shows the HTML report."""

    _json: str = field(repr=False)
    _summary: str = field(repr=False, compare=False)
    _html: str = field(repr=False, compare=False)

    def rows(self) -> list[dict[str, Any]]:
        """One flat dictionary for each decision, ready for `pandas.DataFrame(review.rows())`."""
        return list(json.loads(self._json)["decisions"])

    def to_json(self) -> str:
        """The totals and every decision as JSON."""
        return self._json

    def to_html(self) -> str:
        """A self-contained page with a chart and a board for each mistake."""
        return self._html

    def save_html(self, path: Path) -> None:
        """Writes that page, replacing the file in one step."""
        _native.write_text(path, self._html)

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles out of the notebook's.
        page = self._html.replace("&", "&amp;").replace('"', "&quot;")
        return f'<iframe sandbox srcdoc="{page}" style="width:100%;height:40rem;border:0"></iframe>'

    def __str__(self) -> str:
        return self._summary
