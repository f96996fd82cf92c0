"""The model's rules as CP-SAT constraints: when each task is picked, where it goes and when it starts."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from ortools.sat.python.cp_model import CpModel, IntVar, LinearExpr

from edgesim.optimization.problem import NodeKind, Problem

NodeKey = tuple[int, int]
"""A position in the problem's groups, and a node's number in that group."""


@dataclass(frozen=True, slots=True)
class Journey:
    """One task's variables."""

    row: int
    pick: IntVar
    start: IntVar
    delay: IntVar
    sent_to: dict[int, IntVar]
    """By cluster."""
    runs_on: dict[NodeKey, IntVar]


class Schedule:
    """Every schedule of some of a problem's tasks, as if the others did not exist and queues had no limit."""

    def __init__(self, problem: Problem, rows: Sequence[int]) -> None:
        self.problem = problem
        self.model = CpModel()
        self._earlier_holdable = [0] * len(problem.groups)
        self.journeys = [self._journey(row) for row in rows]
        guests = defaultdict(list)
        for journey in self.journeys:
            for node in journey.runs_on:
                guests[node].append(journey)
        for node, journeys in guests.items():
            self._share_node(node, problem.groups[node[0]].kind, journeys)
        self._share_gateway()
        if problem.shares_links:
            self._share_links()

    def _time(self, earliest: int = 0) -> IntVar:
        return self.model.new_int_var(earliest, self.problem.horizon, "")

    def _trip(self, row: int, sent_to: dict[int, IntVar]) -> LinearExpr:
        return LinearExpr.weighted_sum([*sent_to.values()], [self.problem.trip(row, cluster) for cluster in sent_to])

    def _journey(self, row: int) -> Journey:
        problem, model = self.problem, self.model
        runs_on: dict[NodeKey, IntVar] = {}
        in_cluster = defaultdict(list)
        for position, group in enumerate(problem.groups):
            if group.kind.holds[row]:
                # Alike nodes are taken into use in order, so the k-th task needs only the first k.
                self._earlier_holdable[position] += 1
                for number in range(min(group.count, self._earlier_holdable[position])):
                    runs_on[position, number] = on = model.new_bool_var("")
                    in_cluster[group.cluster].append(on)
        model.add_exactly_one(runs_on.values())
        sent_to = {cluster: model.new_bool_var("") for cluster in in_cluster}
        for cluster, sent in sent_to.items():
            model.add(sent == sum(in_cluster[cluster]))

        arrival, trip = problem.arrival[row], self._trip(row, sent_to)
        unhindered = [problem.unhindered(row, problem.groups[group]) for group, _ in runs_on]
        pick, start, wait, delay = self._time(arrival), self._time(arrival), self._time(), self._time(min(unhindered))
        model.add(start == arrival + trip + wait)
        model.add(start >= pick + trip)
        model.add(delay == wait + LinearExpr.weighted_sum([*runs_on.values()], unhindered))
        return Journey(row, pick, start, delay, sent_to, runs_on)

    def _share_node(self, node: NodeKey, kind: NodeKind, guests: list[Journey]) -> None:
        # A task that takes no time must still fit. Each gets a sliver of the tick, before that tick's other starts.
        instant = [journey.row for journey in guests if not kind.execution[journey.row]]
        slivers = len(instant) + 1
        stays = []
        for journey in guests:
            execution = kind.execution[journey.row]
            offset = len(instant) if execution else instant.index(journey.row)
            size = slivers * execution - offset if execution else 1
            begin = slivers * journey.start + offset
            stays.append(self.model.new_optional_fixed_size_interval_var(begin, size, journey.runs_on[node], ""))
        for resource in kind.resources:
            needs = [resource.needs[journey.row] for journey in guests]
            if sum(needs) > resource.capacity:
                self.model.add_cumulative(stays, needs, resource.capacity)

    def _share_gateway(self) -> None:
        problem, model, decision = self.problem, self.model, self.problem.decision
        if problem.serial:
            model.add_no_overlap(
                model.new_optional_fixed_size_interval_var(journey.pick, problem.trip(journey.row, cluster), sent, "")
                for journey in self.journeys
                for cluster, sent in journey.sent_to.items()
            )
        elif decision:
            model.add_no_overlap(model.new_fixed_size_interval_var(each.pick, decision, "") for each in self.journeys)

    def _share_links(self) -> None:
        problem, model = self.problem, self.model
        links = defaultdict(list)
        for journey in self.journeys:
            send = self._time()
            model.add(send >= journey.pick + problem.decision)
            model.add(journey.start >= send + self._trip(journey.row, journey.sent_to) - problem.decision)
            for cluster, sent in journey.sent_to.items():
                sending = problem.sending[cluster][journey.row]  # a task with no bytes still waits its turn
                links[cluster].append(model.new_optional_fixed_size_interval_var(send, sending, sent, ""))
        for sends in links.values():
            model.add_no_overlap(sends)
