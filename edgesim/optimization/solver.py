"""The best value of a metric, or the best bound on it that the time allows.

Taking tasks away can only help those that are left, so the optima of groups of tasks bound the optimum of them all.
The search solves small groups of neighbours, then joins them in pairs until one group is left. That bounds a long
workload far more tightly than one big model does, and each step gives the next a bound and a schedule to start from.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from time import monotonic
from typing import NamedTuple

from ortools.sat.python import cp_model

from edgesim.errors import RunError
from edgesim.optimization.problem import Problem
from edgesim.optimization.queues import MOST_QUEUED, limit_queues, queues_can_fill
from edgesim.optimization.schedule import NodeKey, Schedule

FIRST_GROUP = 8
MOST_PLACEMENTS = 20_000
"""Of tasks × nodes in one model. A larger one would use up the time in being built."""
PASSES = ((0, 1 / 8, 0.3), (2, 1 / 8, 0.3), (0, 1 / 3, 10.0), (2, 1.0, math.inf))
"""CP-SAT's linearization level, its share of the time left, and its most seconds. Level 0 finds most proofs soonest,
and level 2 the rest and the tightest bounds. Either can be stuck where the other is instant, so each gets a try."""


class Placement(NamedTuple):
    node: NodeKey
    pick: int
    start: int


@dataclass(frozen=True, slots=True)
class Bound:
    value_ms: float
    schedule: list[Placement] | None = None
    """For each task, if the value is proven to be the optimum. Otherwise the optimum is at least the value."""


@dataclass(frozen=True, slots=True)
class Group:
    """Neighbouring tasks, and a bound in ticks on the sum of their delays or on their last finish."""

    rows: range
    bound: int
    proven: bool


class Search:
    def __init__(self, problem: Problem, metric: str) -> None:
        self._problem = problem
        self._sums = metric == "mean_delay_ms"
        self._best_known: dict[int, Placement] = {}
        self._solver = cp_model.CpSolver()
        self._solver.parameters.num_workers = 1
        self._solver.parameters.search_branching = cp_model.PORTFOLIO_WITH_QUICK_RESTART_SEARCH
        self._solver.parameters.catch_sigint_signal = False
        self._stopped = False

    def stop(self) -> None:
        """Make `run`, in another thread, return soon."""
        self._stopped = True
        self._solver.stop_search()

    def run(self, time_limit_s: float) -> Bound:
        problem, count = self._problem, len(self._problem.arrival)
        measured = sum(problem.measured) if self._sums else count
        if not measured:
            return Bound(math.nan)
        end_s = monotonic() + time_limit_s
        groups = [self._alone(row) for row in range(count)]
        pieces = 1 << ((count - 1) // FIRST_GROUP).bit_length()
        while pieces:
            # Half of what is left goes to this size, and the rest to the larger ones.
            level_end_s = end_s if pieces == 1 else (monotonic() + end_s) / 2
            parts = [groups[len(groups) * k // pieces : len(groups) * (k + 1) // pieces] for k in range(pieces)]
            groups = [self._join(part, (level_end_s - monotonic()) / (pieces - k)) for k, part in enumerate(parts)]
            pieces //= 2
        (whole,) = groups
        if whole.proven and queues_can_fill(problem):  # they slow the search and seldom matter, so they come last
            whole = self._join(groups, end_s - monotonic() if count <= MOST_QUEUED else 0, with_queues=True)
        value_ms = whole.bound * problem.tick_ms
        if self._sums:
            value_ms = (value_ms - problem.arrival_remainder_ms) / measured
        schedule = [self._best_known[row] for row in whole.rows] if whole.proven else None
        return Bound(max(value_ms - problem.slack_ms, 0.0), schedule)

    def _alone(self, row: int) -> Group:
        problem = self._problem
        delay = min(problem.unhindered(row, group) for group in problem.groups if group.kind.holds[row])
        bound = delay * problem.measured[row] if self._sums else problem.arrival[row] + delay
        return Group(range(row, row + 1), bound, proven=True)

    def _join(self, parts: Sequence[Group], time_limit_s: float, with_queues: bool = False) -> Group:
        end_s = monotonic() + time_limit_s
        rows = range(parts[0].rows.start, parts[-1].rows.stop)
        bound = (sum if self._sums else max)([part.bound for part in parts])
        placements = len(rows) * sum(min(group.count, len(rows)) for group in self._problem.groups)
        if self._stopped or time_limit_s <= 0 or placements > MOST_PLACEMENTS:
            return Group(rows, bound, proven=False)
        schedule = Schedule(self._problem, rows)
        if with_queues:
            limit_queues(schedule)
        objective = self._objective(schedule, parts)
        schedule.model.minimize(objective)
        for level, share, most_s in PASSES:
            if self._stopped or monotonic() >= end_s:
                break
            schedule.model.add(objective >= bound)
            if self._solve(schedule, level, min(share * (end_s - monotonic()), most_s)) == cp_model.OPTIMAL:
                return Group(rows, self._solver.value(objective), proven=True)
            bound = max(bound, math.floor(self._solver.best_objective_bound))
        return Group(rows, bound, proven=False)

    def _objective(self, schedule: Schedule, parts: Sequence[Group]) -> cp_model.LinearExpr:
        problem, model = self._problem, schedule.model
        if self._sums:
            delays = {journey.row: journey.delay for journey in schedule.journeys if problem.measured[journey.row]}
            for part in parts:
                model.add(sum(delays.get(row, 0) for row in part.rows) >= part.bound)
            return cp_model.LinearExpr.sum([*delays.values()])
        last_finish = model.new_int_var(0, problem.horizon, "")
        for journey in schedule.journeys:
            model.add(last_finish >= problem.arrival[journey.row] + journey.delay)
        return last_finish

    def _solve(self, schedule: Schedule, linearization_level: int, time_limit_s: float) -> cp_model.CpSolverStatus:
        solver, model = self._solver, schedule.model
        model.clear_hints()  # type: ignore[no-untyped-call]
        for journey in schedule.journeys:
            if known := self._best_known.get(journey.row):
                model.add_hint(journey.pick, known.pick)
                model.add_hint(journey.start, known.start)
                for node, on in journey.runs_on.items():
                    model.add_hint(on, node == known.node)
        solver.parameters.linearization_level = linearization_level
        solver.parameters.max_time_in_seconds = max(time_limit_s, 0)
        status = solver.solve(model)
        if status in (cp_model.OPTIMAL, cp_model.FEASIBLE):
            for journey in schedule.journeys:
                node = next(node for node, on in journey.runs_on.items() if solver.value(on))
                self._best_known[journey.row] = Placement(node, solver.value(journey.pick), solver.value(journey.start))
        elif status != cp_model.UNKNOWN:
            raise RunError(f"CP-SAT could not solve this workload ({status.name}). {solver.solution_info()}")
        return status
