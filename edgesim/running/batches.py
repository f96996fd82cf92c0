"""What a worker does: simulate one batch of runs."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from time import perf_counter
from typing import Any, NamedTuple

from edgesim.errors import InputError, RunError
from edgesim.randomness import stream
from edgesim.running.global_random import seeded_globals
from edgesim.running.kit import Order, PolicyKit
from edgesim.running.plan import Batch, Plan, Slot
from edgesim.running.records import Record
from edgesim.scenario.schema import Scenario
from edgesim.scenario.system import build_system
from edgesim.simulation.driver import Run, drive
from edgesim.simulation.engine import Simulation
from edgesim.usercode import describe_exception
from edgesim.workload.replication import tasks_for
from edgesim.workload.traces import LoadedTrace, trace_key


class Setting(NamedTuple):
    """One policy at one sweep point."""

    scenario: Scenario
    orders: list[Order]
    labels: dict[str, Any]
    detailed: bool


class Job(NamedTuple):
    batch: Batch
    settings: dict[int, Setting]
    """By sweep point."""
    trace_keys: list[Hashable]


def job_for(plan: Plan, batch: Batch) -> Job:
    settings = {}
    for point in dict.fromkeys(slot.point for slot in batch.slots):
        scenario = plan.points[point].scenario
        entry = next(entry for entry in scenario.policies if entry.name == batch.slots[0].policy)
        bare = scenario.model_copy(update={"policies": [], "sweep": {}})
        settings[point] = Setting(bare, plan.kit.orders(entry), plan.points[point].labels, point in plan.detailed)
    traces = (setting.scenario.workload.trace for setting in settings.values())
    return Job(batch, settings, list(dict.fromkeys(trace_key(trace) for trace in traces if trace)))


def do_job(item: tuple[Any, ...]) -> Any:
    """`item` is what to keep of the records, the job, the policies, and then the job's traces."""
    keep: Callable[[Iterator[Record]], Any] = item[0]
    job, kit, *traces = item[1:]
    return keep(_records(job, kit, dict(zip(job.trace_keys, traces, strict=True))))


def _records(job: Job, kit: PolicyKit, traces: dict[Hashable, LoadedTrace]) -> Iterator[Record]:
    slots = job.batch.slots
    for group in [slots] if job.batch.together else [[slot] for slot in slots]:
        yield from _simulate(group, job, kit, traces)
    for orders in {repr(setting.orders): setting.orders for setting in job.settings.values()}.values():
        for order in orders:
            kit.check_model(order)


def _simulate(slots: Sequence[Slot], job: Job, kit: PolicyKit, traces: dict[Hashable, LoadedTrace]) -> Iterator[Record]:
    started, first = perf_counter(), slots[0]
    with seeded_globals(stream(job.settings[first.point].scenario.seed, first.replication, "global", first.policy)):
        outcomes = drive([_run(slot, job.settings[slot.point], kit, traces) for slot in slots])
    seconds = (perf_counter() - started) / len(slots)
    for slot, outcome in zip(slots, outcomes, strict=True):
        setting = job.settings[slot.point]
        yield Record(slot, setting.labels, outcome, seconds, setting.detailed and slot.replication == 0)


def _run(slot: Slot, setting: Setting, kit: PolicyKit, traces: dict[Hashable, LoadedTrace]) -> Run:
    scenario, trace = setting.scenario, setting.scenario.workload.trace
    label = "".join(f"{key} = {value}, " for key, value in setting.labels.items()) + f"replication {slot.replication}"
    system = build_system(scenario)
    tasks = tasks_for(scenario, system, slot.replication, traces[trace_key(trace)] if trace else None)
    try:
        policies = [kit.build(order) for order in setting.orders]
    except (InputError, RunError):
        raise
    except (Exception, SystemExit) as error:
        raise RunError(f"policy {slot.policy} ({label}) could not be created. {describe_exception(error)}") from error
    return Run(Simulation(scenario, system, tasks, slot.replication), slot.policy, policies[0], policies[-1], label)
