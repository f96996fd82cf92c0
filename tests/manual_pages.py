"""The examples in the pages under docs/."""

import re
from pathlib import Path

DOCS = Path(__file__).parent.parent / "docs"


def blocks(page):
    """Each fenced block of a page, in order, as (language, text)."""
    return re.findall(r"^```(\w*)\n(.*?)^```$", (DOCS / page).read_text("utf-8"), re.DOTALL | re.MULTILINE)
