"""The best value of an objective, or the best bound on it that the time allows.

Taking tasks away can only help those that are left, so the optima of groups of tasks bound the optimum of them all.
The search solves small groups of neighbours, then joins them in pairs until one group is left. That bounds a long
workload far more tightly than one big model does, and each step gives the next a bound and a schedule to start from.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from time import monotonic

from ortools.sat.python import cp_model

from edgesim.errors import RunError
from edgesim.optimization.problem import Objective, Problem
from edgesim.optimization.schedule import Schedule

FIRST_GROUP = 8
PARAMS = dict(num_workers=1, linearization_level=2, search_branching=cp_model.PORTFOLIO_WITH_QUICK_RESTART_SEARCH)


@dataclass(frozen=True, slots=True)
class Bound:
    value_ms: float
    proven: bool
    """Whether it is the optimum. Otherwise the optimum is at least this."""


@dataclass(frozen=True, slots=True)
class Group:
    """Neighbouring tasks, and a bound in ticks on the sum of their delays or on their last finish."""

    rows: range
    bound: int
    proven: bool


def solve(problem: Problem, objective: Objective, time_limit_s: float) -> Bound:
    count = len(problem.arrival)
    measured = count if objective == "makespan_ms" else int(problem.measured.sum())
    if not measured:
        return Bound(math.nan, proven=False)
    end_s = monotonic() + time_limit_s
    search = Search(problem, objective)
    groups = [search.alone(row) for row in range(count)]
    pieces = 1 << ((count - 1) // FIRST_GROUP).bit_length()
    while pieces:
        # Half of what is left goes to this size, and the rest to the larger ones.
        level_end_s = end_s if pieces == 1 else (monotonic() + end_s) / 2
        parts = [groups[len(groups) * k // pieces : len(groups) * (k + 1) // pieces] for k in range(pieces)]
        groups = [search.join(part, (level_end_s - monotonic()) / (pieces - k)) for k, part in enumerate(parts)]
        pieces //= 2
    (whole,) = groups
    if whole.proven:  # queue limits slow the search and seldom move the optimum, so they come last
        whole = search.join(groups, end_s - monotonic(), limit_queues=True)
    ticks = whole.bound if objective == "makespan_ms" else whole.bound / measured
    return Bound(max(ticks * problem.tick_ms - problem.slack_ms, 0.0), whole.proven)


class Search:
    def __init__(self, problem: Problem, objective: Objective) -> None:
        self._problem = problem
        self._sums = objective == "mean_delay_ms"
        self._best_known: dict[object, int] = {}

    def alone(self, row: int) -> Group:
        problem = self._problem
        delay = min(problem.unhindered(row, group) for group in problem.groups if group.holds[row])
        bound = delay * bool(problem.measured[row]) if self._sums else int(problem.arrival[row]) + delay
        return Group(range(row, row + 1), bound, proven=True)

    def join(self, parts: Sequence[Group], time_limit_s: float, limit_queues: bool = False) -> Group:
        rows = range(parts[0].rows.start, parts[-1].rows.stop)
        bounds = [part.bound for part in parts]
        known = sum(bounds) if self._sums else max(bounds)
        if time_limit_s <= 0:
            return Group(rows, known, proven=False)
        end_s = monotonic() + time_limit_s
        schedule = Schedule(self._problem, rows)
        if limit_queues:
            schedule.limit_queues()
        self._set_objective(schedule, parts, known)
        choices = {name: variable for journey in schedule.journeys for name, variable in journey.choices().items()}
        for name in [name for name in choices if name in self._best_known]:
            schedule.model.add_hint(choices[name], self._best_known[name])

        solver = cp_model.CpSolver()
        solver.parameters.max_time_in_seconds = max(end_s - monotonic(), 0)
        solver.parameters.catch_sigint_signal = False
        for k, v in PARAMS.items():
            setattr(solver.parameters, k, v)
        status = solver.solve(schedule.model)
        if status in (cp_model.OPTIMAL, cp_model.FEASIBLE):
            self._best_known |= {name: solver.value(variable) for name, variable in choices.items()}
        elif status != cp_model.UNKNOWN:
            raise RunError(f"CP-SAT could not solve this workload ({status.name}). {solver.solution_info()}")
        return Group(rows, max(known, math.floor(solver.best_objective_bound)), status == cp_model.OPTIMAL)

    def _set_objective(self, schedule: Schedule, parts: Sequence[Group], known: int) -> None:
        problem, model = self._problem, schedule.model
        if self._sums:
            delays = {journey.row: journey.delay for journey in schedule.journeys if problem.measured[journey.row]}
            for part in parts:
                model.add(sum(delays.get(row, 0) for row in part.rows) >= part.bound)
            model.minimize(sum(delays.values()))
        else:
            last_finish = model.new_int_var(known, problem.horizon, "")
            for journey in schedule.journeys:
                model.add(last_finish >= int(problem.arrival[journey.row]) + journey.delay)
            model.minimize(last_finish)
