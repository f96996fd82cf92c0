"""Prints each section as Markdown, in the form that docs/performance.md has it."""

import argparse
import os
import platform

from benchmarks import matrix, peers, scaling, stages

SECTIONS = {
    section.__name__.replace("_", "-"): section
    for section in (
        peers.peers,
        matrix.python_api,
        stages.learned,
        matrix.environments,
        matrix.command_line,
        stages.commands,
        stages.stages,
        scaling.scaling,
        scaling.long_run,
        scaling.workers,
    )
}


def main():
    parser = argparse.ArgumentParser("python -m benchmarks")
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"any of {', '.join(SECTIONS)}; by default all")
    names = parser.parse_args().sections or list(SECTIONS)
    if unknown := [name for name in names if name not in SECTIONS]:
        parser.error(f"no section {unknown[0]}. Choose from {', '.join(SECTIONS)}.")
    print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}, {os.cpu_count()} cores.\n")
    for name in names:
        print(f"### {name}\n\n{SECTIONS[name].__doc__}\n", flush=True)
        SECTIONS[name]()


main()
