"""Settings that are each well formed, but do not go together.

They are checked even in a file with other mistakes, so that it can be put right in one go.
"""

import re
from collections.abc import Iterator
from typing import Any, TypeVar

from pydantic import ValidationError

from edgesim.scenario import limits
from edgesim.scenario.amounts import mean
from edgesim.scenario.keys import policy_keys
from edgesim.scenario.length import length_problems, mean_rate_per_s
from edgesim.scenario.mistakes import missing_key
from edgesim.scenario.names import closest, shown, suggest
from edgesim.scenario.places import Problem
from edgesim.scenario.policy_names import entry_name, full_entry
from edgesim.scenario.schema import ClusterGroup, NodeType, Scenario, Workload
from edgesim.scenario.section import Section
from edgesim.scenario.system import cluster_names, node_names

AnySection = TypeVar("AnySection", bound=Section)
POISSON_KEYS = ("tasks", "rate_per_s", "types")


def conflicts(data: dict[str, Any], scenario: Scenario | None) -> list[Problem]:
    """`scenario` is None if `data` has mistakes. Then the parts that have none are checked."""
    if scenario:
        node_types, clusters, workloads = scenario.node_types, scenario.clusters, {"": scenario.workload}
    else:
        node_types = _well_formed(NodeType, data.get("node_types"))
        clusters = _well_formed(ClusterGroup, data.get("clusters"))
        workloads = _well_formed(Workload, {"": data.get("workload")})
    problems = [*_unknown_node_types(data), *_workload_kind(data.get("workload")), *_policies(data.get("policies"))]
    for name, node_type in node_types.items():
        problems += [Problem(f"node_types.{name}.{key}", text) for key, text in _node_type(node_type)]
    for workload in workloads.values():
        problems += [Problem(f"workload.{key}", text) for key, text in _workload(workload)]
    if too_large := list(_system_size(clusters)):
        return problems + too_large
    problems += _cluster_contents(clusters)
    if clusters and len(clusters) == len(data["clusters"]):
        problems += _outage_targets(data.get("outages"), clusters)
    if scenario and not problems and (tasks := scenario.workload.tasks) and (rate := scenario.workload.rate_per_s):
        problems += length_problems(scenario, 1000 * tasks / mean_rate_per_s(rate))
    return problems


def _entries(value: object) -> dict[Any, Any]:
    return value if isinstance(value, dict) else {}


def _well_formed(section: type[AnySection], by_name: object) -> dict[str, AnySection]:
    sections = {}
    for name, settings in _entries(by_name).items():
        try:
            sections[str(name)] = section.model_validate(settings)
        except ValidationError:
            continue  # Already reported.
    return sections


def _unknown_node_types(data: dict[str, Any]) -> Iterator[Problem]:
    known = dict.fromkeys(map(str, _entries(data.get("node_types"))))
    for cluster, settings in _entries(data.get("clusters")).items():
        for name in map(str, _entries(_entries(settings).get("nodes"))):
            if known and name not in known:
                yield Problem(f"clusters.{cluster}.nodes.{name}", f"unknown node type. {suggest(name, known)}")


def _node_type(node: NodeType) -> Iterator[tuple[str, str]]:
    if node.mtbf_ms is not None and node.repair_ms is None:
        yield "mtbf_ms", "needs repair_ms as well, to say how long the node stays down. Add it."
    if node.mtbf_ms is not None and mean(node.mtbf_ms) == 0:
        yield "mtbf_ms", "is 0, so the node would never be up. Give a time above 0, or null for no failures."
    if node.idle_w is not None and node.busy_w is not None and node.busy_w < node.idle_w:
        yield "busy_w", f"is below idle_w ({node.idle_w:g}). Give the whole power at full load, not the increase."


def _system_size(clusters: dict[str, ClusterGroup]) -> Iterator[Problem]:
    copies = {name: group.count or 1 for name, group in clusters.items()}
    nodes = {name: copies[name] * group.node_multiplier * sum(group.nodes.values()) for name, group in clusters.items()}
    for counts, most, what in ((copies, limits.CLUSTERS, "clusters"), (nodes, limits.NODES, "nodes")):
        if (total := sum(counts.values())) > most:
            text = f"this makes {total:,} {what}, over the limit of {most:,}. Lower nodes, count or node_multiplier."
            yield Problem(f"clusters.{max(counts, key=counts.__getitem__)}", text)
            return


def _cluster_contents(clusters: dict[str, ClusterGroup]) -> Iterator[Problem]:
    owners = {key: key for key in clusters}
    for key, group in clusters.items():
        if not any(group.nodes.values()):
            yield Problem(f"clusters.{key}.nodes", "the cluster has no node. Give it one, or remove it.")
        names = cluster_names(key, group)
        if any("/" in name for name in (key, *group.nodes)):  # Only then can two nodes get one name.
            names += [node for cluster in names for node, _ in node_names(cluster, group)]
        if taken := [name for name in names if owners.setdefault(name, key) != key]:
            text = f"this and clusters.{owners[taken[0]]} both give the name {taken[0]!r}. Rename one."
            yield Problem(f"clusters.{key}", text)


def _outage_targets(outages: object, clusters: dict[str, ClusterGroup]) -> Iterator[Problem]:
    if not isinstance(outages, list) or not outages:
        return
    targets = dict.fromkeys(clusters)
    for key, group in clusters.items():
        for cluster in cluster_names(key, group):
            targets |= dict.fromkeys([cluster, *(node for node, _ in node_names(cluster, group))])
    for position, outage in enumerate(outages):
        if (target := _entries(outage).get("target")) is not None and str(target) not in targets:
            hint = suggest(str(target), list(targets)[:2000])
            yield Problem(f"outages.{position}.target", f"there is no cluster or node {shown(target)}. {hint}")


def _workload_kind(workload: object) -> Iterator[Problem]:
    if not isinstance(workload, dict):
        return
    given = [key for key in POISSON_KEYS if workload.get(key) is not None]
    misspelt = {closest(str(key), Workload.model_fields) for key in workload if key not in Workload.model_fields}
    if workload.get("trace") is not None:
        hint = "Remove one or the other; trace.limit and trace.load set a trace's length and rate."
        yield from (Problem(f"workload.{key}", f"cannot go with a trace, which has its own. {hint}") for key in given)
    elif not given and not misspelt:
        yield Problem("workload", "has no tasks. Give tasks, rate_per_s and types, or a trace.")
    elif "trace" not in misspelt:
        absent = [key for key in POISSON_KEYS if key not in (*given, *misspelt)]
        yield from (Problem(f"workload.{key}", missing_key(("workload", key))) for key in absent)


def _workload(workload: Workload) -> Iterator[tuple[str, str]]:
    if workload.types and not any(task_type.share for task_type in workload.types.values()):
        yield "types", "every share is 0. Give some type a share above 0."
    phases = workload.rate_per_s
    if isinstance(phases, list) and max(phase.rate_per_s for phase in phases) < limits.SMALLEST_POSITIVE:
        yield "rate_per_s", "every phase has a rate of 0, so no task would arrive. Give one a rate above 0."
    count = workload.trace.limit if workload.trace else workload.tasks
    if count and workload.warmup_tasks >= count:
        yield "warmup_tasks", f"leaves none of the {count:,} tasks to measure. Lower it."
    if workload.trace and workload.trace.format != "csv":
        for key in ("columns", "decimal", "date_format"):
            if getattr(workload.trace, key):
                yield f"trace.{key}", f"is for format csv; {workload.trace.format} is read as published. Remove it."
    elif workload.trace and workload.trace.reference_ghz != 1:
        yield "trace.reference_ghz", "has no effect on format csv, which gives mcycles. Use scale: {mcycles: FACTOR}."


def _policies(entries: object) -> Iterator[Problem]:
    if not isinstance(entries, list):
        return
    for key, entry in zip(policy_keys(entries), map(full_entry, entries), strict=True):
        if not isinstance(entry, dict):
            continue
        if (name := entry_name(entry)) and name != key:
            hint = "Name each, as in {use: ..., name: other}."
            yield Problem(f"policies.{key}", f"there is already a policy named {shown(name)}. {hint}")
        given = [part for part in ("use", "gateway", "cluster") if entry.get(part) is not None]
        if given not in (["use"], ["gateway", "cluster"]):
            found = " and ".join(given) or "no policy"
            yield Problem(f"policies.{key}", f"found {found}. Give either use, or both gateway and cluster.")
        elif entry.get("params") and "use" not in given:
            hint = "Move them to one level, as in gateway: {use: ..., params: ...}."
            yield Problem(f"policies.{key}.params", f"it is unclear whose these are. {hint}")
        for part in given:
            use = entry[part] if part == "use" else _entries(entry[part]).get("use", "?")
            if isinstance(use, int | float | list | dict | None) or (
                isinstance(use, str) and not re.search(r"\w", use)
            ):
                yield Problem(
                    f"policies.{key}.{part}", f"found {shown(use)}, expected a policy's name or file.py:Class."
                )
