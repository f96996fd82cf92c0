"""What the commands say beyond the tables that `reporting` draws."""

import re
import sys
from collections.abc import Mapping
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console

    from edgesim.running.results import Results

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_WIDTH_OF_A_LOG = 120


def say(text: str = "") -> None:
    print(_harmless(text))


def complain(text: str) -> None:
    print(_harmless(text), file=sys.stderr)


def _harmless(text: str) -> str:
    """Messages quote users' files, whose control characters a terminal would obey."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)


def console() -> "Console":
    from rich.console import Console

    return Console(highlight=False, width=None if sys.stdout.isatty() else _WIDTH_OF_A_LOG)


def print_listing(descriptions: Mapping[str, str]) -> None:
    width = max(map(len, descriptions), default=0)
    for name, description in descriptions.items():
        say(f"{name:{width}}  {description}".rstrip())


def print_run(results: "Results") -> None:
    from edgesim.reporting.terminal import print_results
    from edgesim.running.manifest import trace_notes

    print_results(results, console())
    say()
    for note in trace_notes(results.manifest):
        say(note)
    assert results.folder
    say(f"Results: {results.folder} (summary.csv, comparison.csv, runs.csv, nodes.csv, tasks.csv, figures/)")
    say(f"Report:  {results.folder / 'report.html'}")
