"""The generated reference is current, and has nothing left undescribed."""

import re
import runpy
from pathlib import Path

WRITER = runpy.run_path(str(Path(__file__).parents[2] / "python/write_reference.py"))


def test_the_page_is_current():
    is_current = WRITER["PAGE"].read_text("utf-8") == WRITER["page"]()
    assert is_current, "run: python python/write_reference.py"


def test_every_public_name_is_described():
    page = WRITER["page"]()
    code_block = r"```python\n[^`]*```\n\n"

    assert re.findall(r"^\| (\S+) .*\|  \|$", page, re.MULTILINE) == []
    assert re.findall(rf"^#+ (\S+)\n\n(?:{code_block})?#", page, re.MULTILINE) == []
