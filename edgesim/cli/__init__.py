"""The command line. It parses, calls the Python API and prints."""

import io
import sys

from edgesim.cli.commands import app
from edgesim.cli.printing import complain
from edgesim.errors import InputError, RunError


def main(arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Not every encoding has ± or a user's names.
    try:
        app(arguments, prog_name="edgesim")
    except (InputError, RunError) as error:
        complain(str(error))
        sys.exit(2 if isinstance(error, InputError) else 1)
