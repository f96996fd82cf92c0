"""The model's rules as CP-SAT constraints: when each task is picked, where it goes and when it starts."""

from collections.abc import Sequence
from dataclasses import dataclass

from ortools.sat.python.cp_model import CpModel, IntVar, LinearExpr

from edgesim.optimization.problem import NodeGroup, Problem


@dataclass(frozen=True, slots=True)
class Journey:
    """One task's variables."""

    row: int
    pick: IntVar
    start: IntVar
    delay: IntVar
    sent_to: dict[int, IntVar]
    """By cluster."""
    runs_on: dict[tuple[int, int], IntVar]
    """By node group and number in it."""

    def choices(self) -> dict[object, IntVar]:
        """Under names that hold from one `Schedule` to the next."""
        places = {(self.row, node): on for node, on in self.runs_on.items()}
        return {(self.row, "pick"): self.pick, (self.row, "start"): self.start, **places}  # type: ignore[dict-item]


class Schedule:
    """Every schedule of some of a problem's tasks, as if the others did not exist."""

    def __init__(self, problem: Problem, rows: Sequence[int]) -> None:
        self.problem = problem
        self.model = CpModel()
        self._links: dict[int, list[tuple[IntVar, int, IntVar]]] = {}
        self.journeys: list[Journey] = []
        self._earlier_holdable = [0] * len(problem.groups)
        for row in rows:
            self.journeys.append(self._journey(row))
        for position, group in enumerate(problem.groups):
            for number in range(min(group.count, len(rows))):
                self._share_node(group, (position, number))
        self._share_gateway()
        for sends in self._links.values():
            self.model.add_no_overlap(self.model.new_optional_fixed_size_interval_var(*send, "") for send in sends)

    def limit_queues(self) -> None:
        """Until this is called, queues have no limit."""
        self._limit_cluster_queues()
        self._limit_global_queue()

    def _journey(self, row: int) -> Journey:
        problem, model = self.problem, self.model
        arrival = int(problem.arrival[row])
        runs_on = {}
        for position, group in enumerate(problem.groups):
            if group.holds[row]:
                # Alike nodes are taken into use in order, so the k-th task needs only the first k.
                self._earlier_holdable[position] += 1
                for number in range(min(group.count, self._earlier_holdable[position])):
                    runs_on[position, number] = model.new_bool_var("")
        model.add_exactly_one(runs_on.values())
        sent_to = {cluster: model.new_bool_var("") for cluster in {problem.groups[group].cluster for group, _ in runs_on}}
        for cluster, sent in sent_to.items():
            model.add(sent == sum(on for (group, _), on in runs_on.items() if problem.groups[group].cluster == cluster))

        unhindered = [problem.unhindered(row, problem.groups[group]) for group, _ in runs_on]
        pick, start = (model.new_int_var(arrival, problem.horizon, "") for _ in range(2))
        wait = model.new_int_var(0, problem.horizon, "")
        delay = model.new_int_var(min(unhindered), problem.horizon, "")
        trip = sum(problem.trip(row, cluster) * sent for cluster, sent in sent_to.items())
        model.add(start == arrival + trip + wait)
        model.add(start >= pick + trip)
        model.add(delay == wait + LinearExpr.weighted_sum([*runs_on.values()], unhindered))

        if problem.scenario.network.contention and problem.scenario.gateway.dispatch == "pipelined":
            send = model.new_int_var(arrival, problem.horizon, "")
            model.add(send >= pick + problem.decision)
            model.add(start >= send + trip - problem.decision)
            for cluster, sent in sent_to.items():
                if sending := int(problem.sending[cluster][row]):
                    self._links.setdefault(cluster, []).append((send, sending, sent))
        return Journey(row, pick, start, delay, sent_to, runs_on)

    def _share_node(self, group: NodeGroup, node: tuple[int, int]) -> None:
        guests = [journey for journey in self.journeys if node in journey.runs_on]
        # A task that takes no time must still fit. Each gets a sliver of the tick, before that tick's other starts.
        instant = [journey.row for journey in guests if not group.execution[journey.row]]
        slivers = len(instant) + 1
        stays = []
        for journey in guests:
            execution = int(group.execution[journey.row])
            offset = len(instant) if execution else instant.index(journey.row)
            size = slivers * execution - offset if execution else 1
            begin = slivers * journey.start + offset
            stays.append(self.model.new_optional_fixed_size_interval_var(begin, size, journey.runs_on[node], ""))
        for resource in group.resources:
            needs = [int(resource.needs[journey.row]) for journey in guests]
            if sum(needs) > resource.capacity:
                self.model.add_cumulative(stays, needs, resource.capacity)

    def _share_gateway(self) -> None:
        problem, model, decision = self.problem, self.model, self.problem.decision
        if problem.scenario.gateway.dispatch == "serial":
            model.add_no_overlap(
                model.new_optional_fixed_size_interval_var(journey.pick, problem.trip(journey.row, cluster), sent, "")
                for journey in self.journeys
                for cluster, sent in journey.sent_to.items()
            )
        elif decision:
            model.add_no_overlap(model.new_fixed_size_interval_var(each.pick, decision, "") for each in self.journeys)

    def _limit_cluster_queues(self) -> None:
        model, size = self.model, self.problem.scenario.queues.cluster
        if size is None or len(self.journeys) <= size:
            return
        stays = [model.new_int_var(0, self.problem.horizon, "") for _ in self.journeys]
        for journey, stay in zip(self.journeys, stays, strict=True):
            model.add(stay == journey.start - journey.pick)
        for cluster in range(len(self.problem.latency)):
            queued = [
                model.new_optional_interval_var(journey.pick, stay, journey.start, journey.sent_to[cluster], "")
                for journey, stay in zip(self.journeys, stays, strict=True)
                if cluster in journey.sent_to
            ]
            model.add_cumulative(queued, [1] * len(queued), size)

    def _limit_global_queue(self) -> None:
        """Tasks enter it oldest first, so a task can overtake only those that fit in it beside itself."""
        model, size = self.model, self.problem.scenario.queues.global_
        if size is None:
            return
        for position in range(size, len(self.journeys)):
            overtaken = [model.new_bool_var("") for _ in range(position)]
            for earlier, is_overtaken in zip(self.journeys, overtaken, strict=False):
                model.add(earlier.pick <= self.journeys[position].pick).only_enforce_if(~is_overtaken)
            model.add(sum(overtaken) < size)
