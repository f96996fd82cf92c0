"""What is worth knowing about one sweep point, in sentences."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from edgesim.scenario.length import failures_per_ms, mean_rate_per_s
from edgesim.scenario.names import listed
from edgesim.validation.demand import RESOURCES, total
from edgesim.validation.loads import Pressure, availability
from edgesim.workload.fit import TOLERANCE

MANY_FAILURES = 1_000_000
REMEDIES = {
    "gateway": "lower gateway.decision_ms, use pipelined dispatch",
    "links": "raise queues.cluster (tasks on their way take up room in it), make the links faster",
}


class Finding(NamedTuple):
    topic: str
    text: str
    warns: bool = False


def percent(share: float) -> str:
    if math.isnan(share):
        return "-"
    return f"{share:,.0%}" if share == 0 or share >= 0.095 else f"{share:.1%}" if share >= 0.001 else "<0.1%"


def duration(ms: float) -> str:
    units = ((86_400_000, "days"), (3_600_000, "h"), (60_000, "min"), (1000, "s"))
    size, unit = next(((size, unit) for size, unit in units if ms >= 2 * size), (1, "ms"))
    return f"{ms / size:,.{0 if ms >= 100 * size else 1}f} {unit}"


def findings(pressure: Pressure, loads: dict[str, float], tasks: int) -> list[Finding]:
    """`tasks` is the number in one run."""
    span_ms = tasks / pressure.per_ms
    return [
        *_saturation(pressure, loads),
        *_rejections(pressure),
        *_bursts(pressure, loads, span_ms),
        *_deadlines(pressure),
        *_failures(pressure, span_ms),
        *_energy(pressure),
    ]


def _saturation(pressure: Pressure, loads: dict[str, float]) -> Iterator[Finding]:
    if math.isnan(pressure.per_ms):
        yield Finding("Load", "All tasks arrive at once, so there is no rate to compare with.")
        return
    queues, part = pressure.scenario.queues, max(loads, key=loads.__getitem__)
    drops = queues.overflow == "drop" and None not in (queues.backlog, queues.global_)
    outcome = "tasks will be dropped" if drops else "delay will grow with the number of tasks"
    if loads[part] >= 1:
        remedy = REMEDIES.get(part, "add nodes")
        slower = "set workload.trace.load lower" if pressure.scenario.workload.trace else "lower the rate"
        subject = {"gateway": "The gateway saturates", "links": "The links saturate"}.get(
            part, f"The nodes' {part} saturates"
        )
        yield Finding("Load", f"{subject}, so {outcome}. To avoid that, {remedy} or {slower}.", warns=True)
    elif (group := pressure.tightest_group()) and group[2] >= 1:
        types, part, load = group
        text = (
            f"The tasks that fit only on {listed(types)} nodes saturate their {part} ({percent(load)}), so {outcome}."
        )
        yield Finding("Load", text, warns=True)
    elif loads[part] < 0.01 and pressure.held.any():
        hint = " workload.trace.load brings arrivals closer." if pressure.scenario.workload.trace else ""
        yield Finding("Load", f"The system is nearly idle, so tasks will seldom compete.{hint}")


def _rejections(pressure: Pressure) -> Iterator[Finding]:
    mix, rejected, nodes = pressure.mix, ~pressure.held, pressure.system.node_types.values()
    if not rejected.any():
        return
    causes = []
    for resource in RESOURCES:
        needed, offered = getattr(mix.tasks, resource).max(), max(getattr(node, resource) for node in nodes)
        if needed - TOLERANCE > offered:
            causes.append(f"up to {needed:.4g} {resource} where the largest node has {offered:g}")
    limited = any(node.max_exec_ms is not None for node in nodes)
    cause = " and ".join(causes) or f"more than any one node has{', or run past max_exec_ms' if limited else ''}"
    names = [mix.tasks.type_names[code] for code in np.unique(mix.tasks.type_code[rejected])]
    which = f" Types: {listed(names, 5)}." if len(mix.tasks.type_names) > 1 else ""
    work_share = total(mix.work["cpu"], rejected) / (mix.work["cpu"].sum() or 1)
    text = (
        f"No node could hold {percent(total(mix.share, rejected))} of the tasks "
        f"({percent(work_share)} of the work), so they will be rejected. They need {cause}."
    )
    yield Finding("Rejected", text + which, warns=True)


def _bursts(pressure: Pressure, loads: dict[str, float], span_ms: float) -> Iterator[Finding]:
    if not isinstance(phases := pressure.scenario.workload.rate_per_s, list):
        return
    peak, part = max(phases, key=lambda phase: phase.rate_per_s), max(loads, key=loads.__getitem__)
    rate, cycle_ms = mean_rate_per_s(phases), sum(phase.for_ms for phase in phases)
    yield Finding(
        "Bursts",
        f"The loads are at the mean rate, {rate:,.6g}/s. For {duration(peak.for_ms)} in every {duration(cycle_ms)} "
        f"it is {peak.rate_per_s:,g}/s, which loads the {part} to {percent(loads[part] * peak.rate_per_s / rate)}.",
    )
    if span_ms < cycle_ms:
        yield Finding("Bursts", "The tasks run out before the phases have all passed once.", warns=True)


def _deadlines(pressure: Pressure) -> Iterator[Finding]:
    mix = pressure.mix
    if mix.tasks.deadline_ms is None or not (share := total(mix.share, ~np.isnan(mix.tasks.deadline_ms))):
        return
    hopeless = total(mix.share, pressure.soonest_ms(until_finished=True) > mix.tasks.deadline_ms + TOLERANCE)
    verdict = (
        f"{percent(hopeless / share)} of those would miss it even on their best node with no wait"
        if hopeless
        else "Each could meet it on its best node with no wait"
    )
    yield Finding("Deadlines", f"{percent(share)} of the tasks have one. {verdict}.", warns=hopeless > 0)


def _failures(pressure: Pressure, span_ms: float) -> Iterator[Finding]:
    counts, types = pressure.node_counts, pressure.system.node_types
    if per_ms := sum(failures_per_ms(pressure.scenario).values()):
        up = sum(counts[name] * availability(node) for name, node in types.items()) / counts.total()
        expected = span_ms * per_ms
        text = f"Nodes are up {up:.1%} of the time, which the loads allow for; lost work is extra."
        if not math.isnan(expected):
            text += f" Expect about {expected:,.{0 if expected >= 10 else 1}f} failures in a run."
        slow = expected > MANY_FAILURES
        yield Finding("Failures", text + (" That many make it slow." if slow else ""), warns=slow)
    if outages := pressure.scenario.outages:
        nodes = {node for outage in outages for node in pressure.system.nodes_named(outage.target)}
        yield Finding(
            "Outages", f"{len(outages):,} scheduled, on {len(nodes):,} of the nodes. The loads leave them out."
        )
        late = sum(outage.at_ms > span_ms for outage in outages)
        if late and not (pressure.scenario.workload.trace and pressure.scenario.workload.trace.format == "csv"):
            text = f"{late:,} would begin after the last arrival, at about {duration(span_ms)}."
            yield Finding("Outages", text, warns=True)


def _energy(pressure: Pressure) -> Iterator[Finding]:
    counts, types = pressure.node_counts, pressure.system.node_types
    if powered := {name: node for name, node in types.items() if (node.idle_w, node.busy_w) != (None, None)}:
        idle_w = sum(counts[name] * (node.idle_w or 0) for name, node in powered.items())
        busy_w = sum(counts[name] * (node.busy_w or node.idle_w or 0) for name, node in powered.items())
        yield Finding("Energy", f"The nodes draw {idle_w:,.6g} W when idle and {busy_w:,.6g} W when full.")
        if unpowered := [name for name in types if name not in powered]:
            yield Finding("Energy", f"energy_j leaves out {listed(unpowered)} nodes, which have no power.", warns=True)
    if price := sum(counts[name] * node.cpu * (node.price_per_cpu_hour or 0) for name, node in types.items()):
        yield Finding("Cost", f"The priced nodes cost {price:,.4g} an hour when full.")
