"""Many searches within one time limit. CP-SAT lets go of the interpreter, so threads are enough."""

import math
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from time import monotonic

from rich.console import Console
from rich.progress import track

from edgesim.optimization.problem import Problem
from edgesim.optimization.solver import Bound, Search

Question = tuple[Problem, str]
"""A problem, and the metric to minimise."""


def search_all(questions: Iterable[Question], time_limit_s: float, jobs: int, progress: bool) -> dict[Question, Bound]:
    """Each distinct question gets an equal share of the time that is left when its turn comes."""
    searches = {question: Search(*question) for question in dict.fromkeys(questions)}
    end_s = monotonic() + time_limit_s

    def run(search: Search, left: int) -> Bound:
        return search.run((end_s - monotonic()) / math.ceil(left / jobs))

    with ThreadPoolExecutor(jobs) as pool:
        futures = [pool.submit(run, search, len(searches) - done) for done, search in enumerate(searches.values())]
        try:
            shown = track(futures, "Solving", console=Console(stderr=True), transient=True, disable=not progress)
            return dict(zip(searches, [future.result() for future in shown], strict=True))
        finally:  # after Ctrl-C or an error. A solver that is just starting can miss one call to stop.
            pool.shutdown(wait=False, cancel_futures=True)
            while wait([future for future in futures if not future.done()], timeout=0.05).not_done:
                for search in searches.values():
                    search.stop()
