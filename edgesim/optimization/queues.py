"""The queues' limits as CP-SAT constraints.

They are stated for pairs of tasks. As stays of unknown length in a cumulative constraint, they would be fewer, but the
solver would then move a pick one tick at a time.
"""

from edgesim.optimization.problem import Problem
from edgesim.optimization.schedule import Schedule

MOST_QUEUED = 100
"""Beyond this many tasks there are too many pairs."""


def queues_can_fill(problem: Problem) -> bool:
    return any(size and size < len(problem.arrival) for size in (problem.global_queue, problem.cluster_queue))


def limit_queues(schedule: Schedule) -> None:
    if size := schedule.problem.global_queue:
        _limit_global_queue(schedule, size)
    if size := schedule.problem.cluster_queue:
        _limit_cluster_queues(schedule, size)


def _limit_global_queue(schedule: Schedule, size: int) -> None:
    """Tasks enter it oldest first, so a task can overtake only those that fit in it beside itself."""
    model, journeys = schedule.model, schedule.journeys
    for position in range(size, len(journeys)):
        overtaken = [model.new_bool_var("") for _ in range(position)]
        for earlier, is_overtaken in zip(journeys, overtaken, strict=False):
            model.add(earlier.pick <= journeys[position].pick).only_enforce_if(~is_overtaken)
        model.add(sum(overtaken) < size)


def _limit_cluster_queues(schedule: Schedule, size: int) -> None:
    """A queue grows only at picks, so it is enough to count who is in it at each."""
    model = schedule.model
    for journey in schedule.journeys:
        present = []
        for other in schedule.journeys:
            later, gone, apart, there = (model.new_bool_var("") for _ in range(4))
            model.add(other.pick > journey.pick).only_enforce_if(later)
            model.add(other.start <= journey.pick).only_enforce_if(gone)
            for cluster in journey.sent_to.keys() & other.sent_to.keys():
                model.add_bool_or(~apart, ~journey.sent_to[cluster], ~other.sent_to[cluster])
            model.add_bool_or(later, gone, apart, there)
            present.append(there)
        model.add(sum(present) <= size)
